"""The test's stand-in for an object in the student's process.

A comparison is never left to the student's object. If the object holds data, the data is fetched and compared
in the grader. An operator that has to run in the student's process may have seen the expected value, so its
result counts only if the test asked for the object's class by name, and does not measure the object's
distance from plain data.
"""

import inspect
import operator
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from autograder.checks.remote.outcomes import Caveats, StudentError
from autograder.guest import call_protocol, codec
from autograder.model.verdict import CheckAborted, doubt, wrong

# Others, such as `__array_interface__`, would make a library in the grader act on the student's word.
_FORWARDED_SPECIAL_NAMES = {
    *("__name__", "__qualname__", "__doc__", "__module__", "__dict__", "__bases__", "__mro__"),
    *("__code__", "__defaults__", "__annotations__"),
}
_ORDERINGS = ("lt", "le", "gt", "ge")
_DIFFERENCES = ("add", "sub", "truediv", "floordiv", "mod", "xor")
"""The operators with which a test measures the distance from an expected value."""
_OTHER_OPERATORS = ("mul", "matmul", "pow", "and", "or", "lshift", "rshift")
_FORWARDED_METHODS = (
    *("getitem", "setitem", "delitem", "delattr", "next", "neg", "pos", "invert", "abs", "round"),
    *("bool", "int", "complex", "index", "format", "dir"),
)
_COMPARISONS = {f"__{name}__" for name in (*_ORDERINGS, "sub", "truediv")}
_NUMERIC_OPERATIONS = {
    *(f"__{name}__" for name in (*_ORDERINGS, *_DIFFERENCES, *_OTHER_OPERATORS)),
    *("neg", "pos", "abs", "round", "bool", "int", "float", "complex", "convert"),
}
_NO_DATA = object()


class Peer(Protocol):
    """The part of a `Connection` that a proxy uses."""

    caveats: Caveats
    named_classes: set[str]
    comparison_handles: set[int]
    is_in_callback: bool

    @property
    def is_open(self) -> bool: ...
    def run_operation(
        self, operation: str, arguments: Sequence[Any], keywords: Mapping[str, Any] = ..., subject: str = ...
    ) -> Any: ...
    def fetch_data(self, proxy: Proxy) -> Any: ...
    def mark_used(self) -> None: ...


class Reference(NamedTuple):
    peer: Peer
    handle: int
    class_names: tuple[str, ...]
    """The object's class and its bases. For a class, the class itself and its bases."""
    name: str
    """How the test reached the object. It holds no text from student code."""


def get_reference(proxy: Proxy) -> Reference:
    reference: Reference = object.__getattribute__(proxy, "_proxy_reference")
    return reference


def is_proxy(value: object) -> bool:
    return issubclass(type(value), Proxy)


def get_type(value: Any) -> Any:
    """Return `type(value)`, which for a proxy is the type of the student's object."""
    return _forward_operation("type", value) if is_proxy(value) else type(value)


def to_plain_data(value: Any, subject: str) -> Any:
    """Return `value` as numbers, arrays and containers. If it has other parts, refer `subject` to a TA."""

    def reject_proxy(part: Any) -> None:
        if is_proxy(part):
            raise codec.NotSerializable(f"it holds a {get_reference(part).class_names[0][:100]}")

    def export_data(part: Any) -> tuple[bytes] | None:
        if not is_proxy(part):
            return None
        return (codec.encode_value(get_reference(part).peer.fetch_data(part), reject_proxy),)

    try:
        content = codec.encode_value(value, export_data)
        return codec.decode_value(content, lambda fields: codec.decode_value(*fields))
    except codec.NotSerializable as error:
        note = f"The result cannot leave the sandbox: {error}."
        raise CheckAborted(doubt(f"A TA will look at what {subject} returns.", note=note)) from error


def track_comparison(peer: Peer, operation: str, operands: Sequence[Any], result: Any) -> None:
    """Withhold credit if `result` is data that student code computed by comparing an object with test data.

    In `abs(f(x) - expected) < tolerance`, `f` may be a class or return an instance of one that the test has
    named. A difference that stays an object, as in `(Dual(2, 1) - 3).value`, keeps its credit.
    """
    if operation not in _NUMERIC_OPERATIONS:
        return
    references = [get_reference(operand) for operand in operands if is_proxy(operand)]
    is_comparison = operation in _COMPARISONS and len(references) == 1
    if not is_comparison and peer.comparison_handles.isdisjoint(reference.handle for reference in references):
        return
    if is_proxy(result):
        peer.comparison_handles.add(get_reference(result).handle)
    else:
        _withhold_for_arithmetic(references[0])


def _withhold_for_arithmetic(reference: Reference) -> None:
    reason = f"A TA will look at {reference.name}, which defines its own arithmetic."
    reference.peer.caveats.withhold_credit(reason)


def _forward_operation(operation: str, proxy: Proxy, /, *arguments: Any) -> Any:
    reference = get_reference(proxy)
    return reference.peer.run_operation(operation, (proxy, *arguments), subject=reference.name)


def _get_data(value: Any) -> Any:
    """Return `value`, or for a proxy its numbers, arrays and containers, or `_NO_DATA` if it has none."""
    if not is_proxy(value):
        return value
    data = get_reference(value).peer.fetch_data(value)
    return _NO_DATA if is_proxy(data) else data


def _is_class_named(value: Any) -> bool:
    reference = get_reference(value)
    return reference.class_names[0] in reference.peer.named_classes


def _apply_operator(name: str, left: Any, right: Any) -> Any:
    proxy = left if is_proxy(left) else right
    peer, _, _, subject = get_reference(proxy)
    proxies = list(filter(is_proxy, (left, right)))
    is_trusted = all(map(_is_class_named, proxies))
    if not is_trusted or peer.is_in_callback:
        operands = _get_data(left), _get_data(right)
        if all(operand is not _NO_DATA for operand in operands):
            return getattr(operator, f"__{name}__")(*operands)
    _reject_operator_in_callback(peer)
    if name not in _OTHER_OPERATORS and not is_trusted:
        _reject_universal_equality(proxy)
        _withhold_for_arithmetic(get_reference(proxy))
    return peer.run_operation(f"__{name}__", (left, right), subject=subject)


def _reject_operator_in_callback(peer: Peer) -> None:
    """End the test as pending inside a callback, whose constants the student's object could record."""
    if peer.is_in_callback:
        raise peer.caveats.abort_check(doubt("A TA will look at the object that a callback was given."))


def _reject_universal_equality(proxy: Proxy) -> None:
    """End the test as wrong if the student's object claims to equal two different values."""
    reference = get_reference(proxy)
    try:
        is_universal = all(_forward_operation("eq", proxy, probe) is True for probe in (-0.7390851332, 1e300))
    except StudentError:
        return
    if is_universal:
        raise reference.peer.caveats.abort_check(wrong(f"{reference.name} equals everything."))


def _compare_equal(proxy: Proxy, other: Any) -> Any:
    if proxy is other:
        return True
    left, right = _get_data(proxy), _get_data(other)
    if left is not _NO_DATA and right is not _NO_DATA:
        return left == right
    reference = get_reference(proxy)
    if left is _NO_DATA and not is_proxy(other) and type(other).__module__.startswith("_pytest."):
        return _convert_to_array(proxy).tolist() == other  # `pytest.approx`
    if other is not None and not is_proxy(other):
        _reject_operator_in_callback(reference.peer)
    if not _forward_operation("eq", proxy, other):
        return False
    _reject_universal_equality(proxy)
    if not (is_proxy(other) and _has_equal_attributes(proxy, other)):
        reason = f"A TA will look at {reference.name}, which only its own code says is equal."
        reference.peer.caveats.withhold_credit(reason)
    return True


def _has_equal_attributes(left: Proxy, right: Proxy) -> bool:
    if get_reference(left).class_names != get_reference(right).class_names:
        return False
    try:
        np.testing.assert_equal(_forward_operation("getstate", left), _forward_operation("getstate", right))
    except AssertionError, StudentError:
        return False
    return True


def _convert_to_array(proxy: Proxy) -> Any:
    if (data := _get_data(proxy)) is not _NO_DATA:
        return np.asarray(data)
    _reject_universal_equality(proxy)
    try:
        return np.asarray(float(proxy))
    except StudentError:
        len(proxy)  # This raises the student's `TypeError` if the object is no sequence either.
        return np.asarray(list(proxy))


class Proxy:
    __slots__ = ("_proxy_reference",)
    __array_priority__ = 1000

    def __init__(self, reference: Reference) -> None:
        object.__setattr__(self, "_proxy_reference", reference)

    def __getattribute__(self, name: str) -> Any:
        reference = get_reference(self)
        is_special = name.startswith("__") and name.endswith("__")
        if name == "__class__":
            return _get_library_class(self)
        if is_special and name not in _FORWARDED_SPECIAL_NAMES:
            return object.__getattribute__(self, name)
        subject = reference.name if is_special else name
        result = reference.peer.run_operation("getattr", (self, name), subject=subject)
        reference.peer.mark_used()
        return result

    def __setattr__(self, name: str, value: Any) -> None:
        _forward_operation("setattr", self, name, value)

    def __repr__(self) -> str:
        reference = get_reference(self)
        return str(_forward_operation("repr", self)) if reference.peer.is_open else f"<{reference.name}>"

    def __str__(self) -> str:
        return str(_forward_operation("str", self)) if get_reference(self).peer.is_open else repr(self)

    def __eq__(self, other: object) -> Any:
        return _compare_equal(self, other)

    def __ne__(self, other: object) -> Any:
        is_equal = _compare_equal(self, other)
        return ~is_equal if isinstance(is_equal, np.ndarray) else not is_equal

    def __hash__(self) -> int:
        return get_reference(self).handle

    def __contains__(self, item: object) -> bool:
        if _is_class_named(self) or not _forward_operation("hasattr", self, "__iter__"):
            return bool(_apply_operator("contains", self, item))
        return any(element == item for element in self)

    def __iter__(self) -> Iterator[Any]:
        iterator = _forward_operation("iter", self)
        while True:
            try:
                yield next(iterator)
            except StopIteration:
                return

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.asarray(_convert_to_array(self), dtype)

    def __float__(self) -> float:
        return float(_forward_operation("float", self))

    def __len__(self) -> int:
        return int(_forward_operation("len", self))


class CallableProxy(Proxy):
    __slots__ = ()

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        reference = get_reference(self)
        reference.peer.mark_used()
        return reference.peer.run_operation("call", (self, *arguments), keywords, reference.name)

    @property
    def __signature__(self) -> inspect.Signature | None:
        parameters = _forward_operation("signature", self)
        return None if parameters is None else call_protocol.build_signature(parameters)


class ClassProxy(CallableProxy):
    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return self is other

    def __ne__(self, other: object) -> bool:
        return self is not other

    __hash__ = Proxy.__hash__

    def __instancecheck__(self, instance: Any) -> bool:
        return is_proxy(instance) and _forward_operation("isinstance", instance, self) is True

    def __subclasscheck__(self, cls: Any) -> bool:
        return is_proxy(cls) and _forward_operation("issubclass", cls, self) is True


def _get_library_class(proxy: Proxy) -> type:
    """Return the class that `isinstance` sees: the nearest class of the object that the grader has too."""
    class_names = get_reference(proxy).class_names
    if type(proxy) is ClassProxy:
        return ClassProxy
    if class_names[0] == "builtins:generator":
        return types.GeneratorType
    found = next(filter(None, map(call_protocol.find_library_class, class_names)), object)
    return type(proxy) if found is object else found


def _define_methods() -> None:
    def define_method(name: str, method: Callable[..., Any]) -> None:
        setattr(Proxy, f"__{name}__", method)

    for name in (*_ORDERINGS, *_DIFFERENCES, *_OTHER_OPERATORS):
        define_method(name, lambda self, other, name=name: _apply_operator(name, self, other))
        if name not in _ORDERINGS:
            define_method(f"r{name}", lambda self, other, name=name: _apply_operator(name, other, self))
    for name in _FORWARDED_METHODS:
        define_method(name, lambda self, *arguments, name=name: _forward_operation(name, self, *arguments))


_define_methods()
