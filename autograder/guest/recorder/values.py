"""Extracts the numbers from a value without consuming an iterator, warning or running student code.

`isinstance`, `getattr`, `len`, `iter`, `float` and `str` can all call methods that a student defined. This
module tests `type(value)` instead, and reads a subclass's instance through the methods of its built-in base.
"""

import dataclasses
import numbers
import operator
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from types import GetSetDescriptorType, MemberDescriptorType, SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.guest.records import IMAGINARY_NOISE_RTOL

type LabelledNumbers = tuple[str, float | NDArray[Any]]
"""A label with a float, a float64 array, or a complex128 array that may have no axes."""

MAX_DEPTH = 4
MAX_CHILDREN = 64
MAX_RESULTS = 256
MAX_OBJECT_ARRAY_SIZE = 2000
MAX_RECORDS = 4000
MAX_FIELDS = 8
MAX_KEY_LENGTH = 40
_SCALAR_TYPES = (float, int, np.floating, np.integer)
_EXACT_SCALAR_TYPES = {float, int, bool, np.float64, np.int64}
_SEQUENCE_TYPES = (list, tuple, deque)
_MAPPING_TYPES: tuple[Any, ...] = (dict, frozendict)
# Packages whose objects hold results in their attributes.
_INSPECTED_PACKAGES = {"__main__", "types", "argparse", "sklearn", "numpy"}
_NUMBER_PACKAGES = {"fractions", "decimal", "sympy", "mpmath", "gmpy2"}
_LABEL_PACKAGES = {"numpy", "pandas", "datetime"}
student_modules: set[str] = set()
"""The top-level names of the student's imported modules, whose objects are inspected too."""

# These descriptors bypass a metaclass's `__getattribute__` and properties.
_get_class_module = vars(type)["__module__"].__get__
_get_class_dict = vars(type)["__dict__"].__get__
_get_class_mro = vars(type)["__mro__"].__get__


def extract_numbers(value: Any, name: str, max_array_size: int) -> list[LabelledNumbers]:
    """Return the scalars and arrays in `value`, with labels that start with `name`.

    Arrays of more than `max_array_size` elements are left out.
    """
    # The commonest values take a shortcut.
    cls = type(value)
    if cls is float or cls is np.float64:
        return [(name, float.__float__(value))]
    if cls is np.ndarray and value.dtype == np.float64 and 1 < value.size <= max_array_size:
        return [(name, value)]
    return list(islice(_find_numbers(value, name, max_array_size, MAX_DEPTH), MAX_RESULTS))


def _find_numbers(value: Any, name: str, max_size: int, depth: int) -> Iterator[LabelledNumbers]:
    cls = type(value)
    if value is None or issubclass(cls, (bool, str)):
        return
    if issubclass(cls, _SCALAR_TYPES):
        if (number := _convert_scalar(value)) is not None:
            yield name, number
        return
    if _is_array(cls):
        value = _view_array(value)
        if value.dtype.kind in "iufcb":
            if 0 < value.size <= max_size:
                array = _convert_array(value)
                if array.size == 1:
                    array = array.reshape(()) if array.dtype.kind == "c" else array.item()
                yield name, array
            return
    if not depth:
        return
    if issubclass(cls, _SEQUENCE_TYPES):
        items = _get_items(value)
        if (table := _convert_sequence(items, max_size)) is not None:
            yield from _find_numbers(table, name, max_size, 0)
            if table.ndim == 1 or len(table) > MAX_CHILDREN or not issubclass(type(items[0]), np.ndarray):
                return
    for label, child in islice(_get_children(value, name), MAX_CHILDREN):
        yield from _find_numbers(child, label, max_size, depth - 1)


def _get_package(cls: type) -> str:
    """Return the top-level package that defines `cls`, or "" if it names none."""
    try:
        module = _get_class_module(cls)
    except AttributeError:
        return ""
    return module.partition(".")[0] if type(module) is str else ""


def _is_array(cls: type) -> bool:
    """Return True if `cls` is an array class, `complex`, or one of NumPy's complex scalar classes."""
    is_numpy_complex = issubclass(cls, np.complexfloating) and _get_package(cls) == "numpy"
    return issubclass(cls, np.ndarray) or cls is complex or is_numpy_complex


def _view_array(value: Any) -> NDArray[Any]:
    """Return `value`, whose class satisfies `_is_array`, as an exact `ndarray`."""
    cls = type(value)
    if cls is not np.ndarray and issubclass(cls, np.ndarray):
        # `np.asarray` would hash the subclass, which calls its metaclass.
        return np.ndarray.view(value, type=np.ndarray)
    return np.asarray(value)


def _convert_scalar(value: Any) -> float | None:
    """Return `value`, an instance of `_SCALAR_TYPES`, as a float, or None if it has no such value."""
    cls = type(value)
    try:
        if issubclass(cls, float):
            return float.__float__(value)
        if issubclass(cls, int):
            return int.__float__(value)
        return float(value) if _get_package(cls) == "numpy" and cls is not np.timedelta64 else None
    except OverflowError:
        return None


def _convert_array(array: NDArray[Any]) -> NDArray[Any]:
    """Return the numeric `array` as float64, or complex128 if it is not real, ignoring `np.seterr`."""
    if array.dtype == np.float64:
        return array
    with np.errstate(all="ignore"):
        if array.dtype.kind == "c" and np.abs(array.imag).max() > IMAGINARY_NOISE_RTOL * np.abs(array).max():
            return np.asarray(array, dtype=complex)
        return np.asarray(array.real, dtype=float)


def _get_items(sequence: Any) -> Any:
    """Return the elements of `sequence` in an exact list, tuple or deque."""
    cls = type(sequence)
    if cls is list or cls is tuple or cls is deque:
        return sequence
    base: Any = next(base for base in _SEQUENCE_TYPES if issubclass(cls, base))
    return list(base.__iter__(sequence))


def _convert_sequence(items: Any, max_size: int) -> NDArray[Any] | None:
    """Return `items` as one array, if they are a rectangular nesting of at most `max_size` numbers."""
    first, size = items, 1
    for _ in range(MAX_DEPTH):
        if not issubclass(type(first), _SEQUENCE_TYPES) or not (row := _get_items(first)):
            break
        first, size = row[0], size * len(row)
    if _is_array(type(first)):
        size *= _view_array(first).size
    elif not issubclass(type(first), _SCALAR_TYPES):
        return None
    if size > max_size:
        return None
    try:
        if (table := _convert_builtin_types(items)) is not None:
            return table
        return np.array(_sanitize_element(items, MAX_DEPTH), dtype=complex)
    except TypeError, ValueError, OverflowError:
        return None


def _convert_builtin_types(items: Any) -> NDArray[np.float64] | None:
    """Convert `items` without a Python loop if they are numbers in lists and tuples; else return None."""
    shape = [len(items)]
    for _ in range(MAX_DEPTH):
        # Hashing a class calls its metaclass, which must therefore be `type`.
        if not all(map(operator.is_, map(type, map(type, items)), repeat(type))):
            return None
        classes = set(map(type, items))
        if classes <= _EXACT_SCALAR_TYPES:
            return np.fromiter(items, float, len(items)).reshape(shape)
        if not classes <= {list, tuple}:
            return None
        if len(lengths := set(map(len, items))) > 1:
            raise ValueError(f"rows have different lengths: {lengths}")
        shape.append(len(items[0]))
        items = list(chain.from_iterable(items))
    return None


def _sanitize_element(value: Any, depth: int) -> Any:
    """Return `value` in types that NumPy converts to numbers without callbacks, or raise TypeError."""
    cls = type(value)
    if value is None or cls is str or cls is range or cls is np.bool_:
        return value
    if issubclass(cls, _SCALAR_TYPES):
        return _convert_scalar(value)
    if _is_array(cls):
        array = _view_array(value)
        return (
            _convert_array(array) if array.dtype.kind in "iufcb" else _sanitize_element(array.tolist(), depth)
        )
    if issubclass(cls, _SEQUENCE_TYPES) and depth:
        return [
            item if type(item) is float else _sanitize_element(item, depth - 1) for item in _get_items(value)
        ]
    package = _get_package(cls)
    if package == "pandas" and cls.__name__ in ("Series", "DataFrame"):
        return _sanitize_element(value.to_numpy(), depth)
    if package in _NUMBER_PACKAGES and issubclass(cls, numbers.Number):
        return float(value)
    raise TypeError(f"an element from package {package!r} is not a number")


def _get_children(value: Any, name: str) -> Iterable[tuple[str, object]]:
    """Return the elements, columns or attributes of `value`, with labels that extend `name`."""
    cls = type(value)
    for base in _MAPPING_TYPES:
        if issubclass(cls, base):
            return ((f"{name}[{_format_key(key)}]", child) for key, child in base.items(value))
    if issubclass(cls, np.ndarray):
        array = _view_array(value)
        if array.dtype.names:
            return ((f"{name}[{field}]", array[field]) for field in array.dtype.names)
        return (
            [(name, array.tolist())] if array.dtype == object and array.size <= MAX_OBJECT_ARRAY_SIZE else ()
        )
    if issubclass(cls, _SEQUENCE_TYPES):
        items = _get_items(value)
        if len(items) > MAX_CHILDREN and (columns := _extract_columns(items, name)):
            return columns
        labels = _filter_names(_get_class_attribute(cls, "_fields")) or range(len(items))
        return ((f"{name}[{label}]", child) for label, child in zip(labels, items, strict=False))
    package = _get_package(cls)
    if package == "pandas":
        return _get_pandas_children(value, name)
    if package in _INSPECTED_PACKAGES or package in student_modules:
        return ((f"{name}.{key}", child) for key, child in _get_attributes(value))
    is_rational = package in _NUMBER_PACKAGES and issubclass(cls, numbers.Rational)
    return [(name, float(value))] if is_rational else ()


def _get_pandas_children(value: Any, name: str) -> Iterable[tuple[str, object]]:
    if type(value).__name__ == "DataFrame":
        columns = (
            (f"{name}[{label if _is_printable(label) else '?'}]", series.to_numpy())
            for label, series in value.items()
        )
        is_numeric = all(dtype.kind in "iuf" for dtype in value.dtypes)
        return chain([(name, value.to_numpy())] if is_numeric else [], columns)
    return [(name, value.to_numpy())] if type(value).__name__ == "Series" else ()


def _get_attributes(value: object) -> Iterable[tuple[str, object]]:
    """Return the stored attributes of `value`: its dataclass fields, else its slots, else its `__dict__`."""
    cls = type(value)
    stored = _read_descriptor(_get_class_attribute(cls, "__dict__"), value)
    attributes = dict.items(stored) if issubclass(type(stored), dict) else {}.items()
    if type(fields := _get_class_attribute(cls, "__dataclass_fields__")) is dict:
        fields_holder: Any = SimpleNamespace(__dataclass_fields__=fields)
        names = [field.name for field in dataclasses.fields(fields_holder)]
    else:
        names = _filter_names(_get_class_dict(cls).get("__slots__"))
    named_attributes = ((key, child) for key, child in attributes if type(key) is str)
    if not names:
        return named_attributes
    by_name = dict(named_attributes)
    return (
        (key, by_name[key] if key in by_name else _read_descriptor(_get_class_attribute(cls, key), value))
        for key in names
    )


def _get_class_attribute(cls: type, name: str) -> Any:
    """Return the entry `name` of `cls` or its bases, or None, without invoking descriptors."""
    for base in _get_class_mro(cls):
        if name in (namespace := _get_class_dict(base)):
            return namespace[name]
    return None


def _read_descriptor(attribute: Any, instance: object) -> Any:
    """Read the class `attribute` on `instance` if it is implemented in C; otherwise return `attribute`."""
    if type(attribute) is not MemberDescriptorType and type(attribute) is not GetSetDescriptorType:
        return attribute
    try:
        return attribute.__get__(instance)
    except AttributeError:
        return None


def _filter_names(names: Any) -> list[str]:
    """Return the strings in `names`, the value of `__slots__` or `_fields`."""
    cls = type(names)
    if cls is tuple or cls is list or cls is dict:
        return [name for name in names if type(name) is str]
    return [names] if cls is str else []


def _extract_columns(records: Any, name: str) -> list[tuple[str, object]]:
    """Transpose `records`, a long sequence of tuples, dictionaries or objects, into numeric columns."""
    if len(records) > MAX_RECORDS or issubclass(type(records[0]), (list, deque)):
        return []
    fields = list(islice(_get_children(records[0], name), MAX_FIELDS))
    if not any(issubclass(type(field), float) for _, field in fields):
        return []
    if all(type(record) is tuple and len(record) == len(fields) for record in records):
        columns = zip(fields, zip(*records, strict=True), strict=True)
        return [
            (label, column) for (label, field), column in columns if issubclass(type(field), _SCALAR_TYPES)
        ]
    rows = [dict(_get_children(record, name)) for record in records]
    labels = [label for label, field in fields if issubclass(type(field), _SCALAR_TYPES)]
    return [(label, [row.get(label) for row in rows]) for label in labels]


def _is_printable(label: Any) -> bool:
    """Return True if formatting `label` runs only built-in or library code."""
    cls = type(label)
    if cls is tuple:
        return all(map(_is_printable, label))
    is_primitive = label is None or cls is str or cls is int or cls is float or cls is bool
    return is_primitive or _get_package(cls) in _LABEL_PACKAGES


def _format_key(key: Any) -> str:
    """Return the label of the dictionary `key`, or "?" if it is neither a string nor a number."""
    cls = type(key)
    if issubclass(cls, str):
        return str.__str__(key)[:MAX_KEY_LENGTH]
    if issubclass(cls, _SCALAR_TYPES) and _is_printable(key):
        return str(key)[:MAX_KEY_LENGTH]
    base: Any = int if issubclass(cls, int) else float if issubclass(cls, float) else None
    return base.__repr__(key)[:MAX_KEY_LENGTH] if base else "?"
