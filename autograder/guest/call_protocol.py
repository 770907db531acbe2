"""The messages between a test and the student's process. They alternate strictly, and the test sends first.

A message is a `Kind`, one byte, followed by its body. While a request is open, the student's process may send
a `CALLBACK`, and the test may send further requests before it answers that.
"""

import inspect
import itertools
import random
import sys
from collections.abc import Callable, Sequence
from typing import IO, Any, NamedTuple

import msgpack
import numpy as np

from autograder.guest import codec

MAX_MESSAGE_BYTES = 3 * codec.MAX_BYTES
KILLED_STATUS = 250
"""The exit status of the student's process if a signal, which may have come from outside, killed its fork."""
CALLBACK_ERROR_MESSAGE = "the function that the test passed in raised this exception"
MAX_MESSAGE_LENGTH = 2000
_HEADER_BYTES = 4
_MIN_NONZERO_WORDS = 600
_TRUSTED_PACKAGES = ("builtins", "collections", "decimal", "fractions", "numpy", "pandas", "scipy", "sklearn")


class Kind:
    REQUEST = b"q"
    CALLBACK_RESULT = b"v"
    CALLBACK_ERROR = b"e"
    CALLBACK = b"C"
    RETURNED = b"V"
    RAISED = b"E"
    MISSING = b"M"
    NOT_SERIALIZABLE = b"N"


class Request(NamedTuple):
    operation: str
    operands: bytes
    """The encoded pair of positional and keyword operands."""
    cpu_seconds: float
    is_exact: bool
    """Whether values keep their types, and changes to the operands are reported."""
    random_state: bytes | None
    """None if the global generators are not shared. Otherwise their new state, or empty if unchanged."""


class Reply(NamedTuple):
    value: bytes
    changed_operands: bytes
    records: bytes
    """The error and print records that the request caused."""
    random_state: bytes


def pack_message(kind: bytes, fields: Request | Reply) -> bytes:
    return kind + b"".join(map(msgpack.packb, fields))


def unpack_fields(message: bytes, field_count: int) -> list[Any]:
    """Return the first `field_count` fields of `message`. A field that is a container raises `ValueError`."""
    unpacker = msgpack.Unpacker(max_buffer_size=MAX_MESSAGE_BYTES, max_array_len=0, max_map_len=0)
    unpacker.feed(message[1:])
    return list(itertools.islice(unpacker, field_count))


def write_message(stream: IO[bytes], message: bytes) -> None:
    stream.write(len(message).to_bytes(_HEADER_BYTES) + message)
    stream.flush()


def read_message(stream: IO[bytes]) -> bytes | None:
    """Return the next message, or None if `stream` ends or announces an empty or oversized one."""
    size = int.from_bytes(stream.read(_HEADER_BYTES))
    if not 0 < size <= MAX_MESSAGE_BYTES:
        return None
    message = stream.read(size)
    return message if len(message) == size else None


def list_class_names(cls: type) -> tuple[str, ...]:
    """Return `module:name` for `cls` and each of its bases."""
    return tuple(f"{base.__module__}:{base.__name__}" for base in cls.__mro__)


def find_library_class(name: str) -> type | None:
    """Return the class `module:name` if it belongs to a trusted module that is already imported."""
    module, _, class_name = name.partition(":")
    if module.partition(".")[0] not in _TRUSTED_PACKAGES or module not in sys.modules:
        return None
    found = vars(sys.modules[module]).get(class_name)
    return found if issubclass(type(found), type) else None


def find_exception_class(class_names: Sequence[str]) -> type[Exception]:
    """Return the first of `class_names` that is a library's subclass of `Exception`, or else `Exception`."""
    classes = filter(None, map(find_library_class, class_names))
    return next((cls for cls in classes if issubclass(cls, Exception)), Exception)


def make_exception(class_names: Sequence[str], message: str) -> Exception:
    """Return an exception of the class that `find_exception_class` gives, whatever its constructor takes."""
    cls = find_exception_class(class_names)
    error = cls.__new__(cls)
    error.args = (message,)
    return error


def encode_exception(error: BaseException) -> tuple[tuple[str, ...], str]:
    """Return the class names and the message of `error`."""
    try:
        message = str(error)[:MAX_MESSAGE_LENGTH]
    except Exception:
        message = ""
    return list_class_names(type(error)), message


def is_mutable(value: object) -> bool:
    """Return whether `value` is sent by value, and a change to it is copied back to the test."""
    return type(value) in (list, dict, set, np.ndarray, np.random.Generator) or (
        type(value).__name__ in ("Series", "DataFrame") and type(value).__module__.startswith("pandas")
    )


def list_parameters(function: Callable[..., Any]) -> list[tuple[str, int, bool]] | None:
    """Return the name and kind of each parameter of `function`, and whether it has a default value."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except TypeError, ValueError:
        return None
    return [(p.name, int(p.kind), p.default is not p.empty) for p in parameters]


def build_signature(parameters: Any) -> inspect.Signature:
    """Return the signature for a result of `list_parameters`. Each default value is `...`."""
    return inspect.Signature(
        [
            inspect.Parameter(name, kind, default=... if has_default else inspect.Parameter.empty)
            for name, kind, has_default in parameters
        ]
    )


def encode_random_state() -> bytes:
    """Return the state of the global generators of `random` and `numpy.random`."""
    version, words, cached_normal = random.getstate()
    return codec.encode_value((np.random.get_state(), version, np.array(words, np.uint32), cached_normal))


def restore_random_state(content: bytes) -> None:
    """Set the global generators from `content`, a result of `encode_random_state` that may be forged."""
    (name, key, position, has_cached_normal, numpy_cached_normal), version, words, cached_normal = (
        codec.decode_value(content)
    )
    key, words = np.array(key, np.uint32), np.array(words, np.uint32)
    # NumPy does not check the position, and would read outside the state.
    if type(position) is not int or not 0 <= position <= len(key) == 624:
        raise ValueError(f"the generator's position must be from 0 to 624, got {position}")
    # A zero state yields only zeros. NumPy's rejection sampling then loops forever, and ignores signals.
    if min(np.count_nonzero(key), np.count_nonzero(words)) < _MIN_NONZERO_WORDS:
        raise ValueError(f"the generator's state has fewer than {_MIN_NONZERO_WORDS} nonzero words")
    np.random.set_state((name, key, position, has_cached_normal, numpy_cached_normal))
    random.setstate((version, tuple(words.tolist()), cached_normal))
