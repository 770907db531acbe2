"""Serializes call arguments and results within fixed limits. The grader and the guest use it, not pickle.

A value is encoded in one of two ways. By default it is converted to lists, tuples, dicts, Python numbers and
numeric arrays. With `exact`, it keeps its type, and the types of `exact_types` are supported too.
"""

import math
import numbers
import reprlib
from collections.abc import Callable, Iterator, Mapping, ValuesView
from decimal import Decimal
from typing import Any

import msgpack
import numpy as np

from autograder.guest import exact_types

MAX_BYTES = 16_000_000
MAX_VALUES = 500_000
"""The limit on values other than array elements."""
MAX_KEYS = 10_000
"""Keys can be chosen to collide, which makes a dict or a set slow to build."""
MAX_DEPTH = 20
_NUMBER_TYPES = {np.dtype(code).str for code in "?bBhHiIqQefdFD"}
_CONVERTIBLE_TYPES = (numbers.Complex, Decimal, np.bool_, Mapping, list, tuple, range, Iterator, ValuesView)

type Exporter = Callable[[Any], tuple[Any, ...] | None]
"""Returns the fields of a reference to its argument, or None to send the argument by value."""
type Resolver = Callable[[tuple[Any, ...]], Any]
"""Returns the object for the fields of a reference, or raises `ValueError`."""


class NotSerializable(ValueError):
    """The type or the size of the value is not supported."""


def encode_value(value: Any, export: Exporter | None = None, *, exact: bool = False) -> bytes:
    """Return `value` as bytes, or raise `NotSerializable`. `export` is asked about each object in it."""
    tree = _Converter(export, None, exact).encode_node(value, MAX_DEPTH)
    content: bytes = msgpack.packb(tree, unicode_errors="replace")
    _check_limit(len(content), MAX_BYTES, "bytes")
    return content


def encode_reference(fields: tuple[Any, ...]) -> bytes:
    """Return the encoded form of the one reference that has `fields`."""
    content: bytes = msgpack.packb(("reference", fields), unicode_errors="replace")
    return content


def decode_value(content: bytes, resolve: Resolver | None = None) -> Any:
    """Return the value in `content`, which student code can forge, or raise `NotSerializable`."""
    _check_limit(len(content), MAX_BYTES, "bytes")
    try:
        tree = msgpack.unpackb(content, use_list=False, max_array_len=MAX_VALUES, max_map_len=0)
        return _Converter(None, resolve, False).decode_node(tree, MAX_DEPTH)
    except Exception as error:  # The libraries' constructors reject forged fields with many exception types.
        raise NotSerializable(str(error)) from error


def is_supported(value: Any, exact: bool) -> bool:
    """Return whether the type of `value` can be sent by value. Its contents and size are not examined."""
    if value is None or isinstance(value, (int, float, complex, str, bytes)):
        return True
    if exact:
        return type(value) in (list, tuple, dict) or _is_numeric(value) or exact_types.is_supported(value)
    return isinstance(value, _CONVERTIBLE_TYPES) or _is_array_like(value)


def _is_numeric(value: Any) -> bool:
    return (type(value) is np.ndarray or isinstance(value, np.generic)) and value.dtype.str in _NUMBER_TYPES


def _is_array_like(value: Any) -> bool:
    return hasattr(type(value), "toarray") or hasattr(type(value), "__array__")


def _check_limit(count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise NotSerializable(f"it holds over {limit:,} {unit}")


class _Converter:
    def __init__(self, export: Exporter | None, resolve: Resolver | None, exact: bool) -> None:
        self._export, self._resolve, self._exact = export, resolve, exact
        self._value_count = self._key_count = self._byte_count = 0

    def _add_usage(self, depth: int, values: int = 1, keys: int = 0, size: int = 0) -> None:
        self._value_count += values
        self._key_count += keys
        self._byte_count += size
        if depth < 0 or self._value_count > MAX_VALUES or keys or size:
            _check_limit(MAX_DEPTH - depth, MAX_DEPTH, "levels of nesting")
            _check_limit(self._value_count, MAX_VALUES, "values outside arrays")
            _check_limit(self._key_count, MAX_KEYS, "dict keys")
            _check_limit(self._byte_count, MAX_BYTES, "bytes")

    def encode_node(self, value: Any, depth: int) -> Any:
        value_type = type(value)
        self._add_usage(depth, size=len(value) if value_type in (str, bytes) else 0)
        if value is None or value_type in (float, bool, str, bytes):
            return value
        if value_type is np.float64 and self._exact:
            return "float64", float(value)
        if value_type is int:
            return value if value.bit_length() < 63 else ("int", hex(value))
        if value_type is not tuple and self._export and (reference := self._export(value)):
            return "reference", reference
        if self._exact and _is_numeric(value):
            return self._encode_array(np.asarray(value), depth, is_scalar=value_type is not np.ndarray)
        if self._exact and (parts := exact_types.split_value(value)):
            return "exact", parts[0], [self.encode_node(part, depth - 1) for part in parts[1:]]
        return self._convert_node(value, depth)

    def _convert_node(self, value: Any, depth: int) -> Any:
        if isinstance(value, (list, tuple, range, Iterator, ValuesView)):
            kind = "tuple" if isinstance(value, tuple) else "list"
            return kind, [self.encode_node(item, depth - 1) for item in value]
        if isinstance(value, (str, bytes)):
            self._add_usage(depth, values=0, size=len(value))
            return value
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            return self.encode_node(int(value), depth)
        if isinstance(value, (numbers.Real, Decimal)):
            return float(value)
        if isinstance(value, numbers.Complex):
            return "complex", float(value.real), float(value.imag)
        if isinstance(value, Mapping):
            self._add_usage(depth, values=0, keys=len(value))
            return "dict", [[self.encode_node(item, depth - 1) for item in pair] for pair in value.items()]
        if _is_array_like(value):
            return self._encode_array(
                np.asarray(value.toarray() if hasattr(value, "toarray") else value), depth
            )
        raise NotSerializable(f"it holds a {type(value).__name__}")

    def _encode_array(self, array: Any, depth: int, is_scalar: bool = False) -> Any:
        self._add_usage(depth, values=0, size=array.nbytes)
        if array.dtype.str not in _NUMBER_TYPES:
            return self.encode_node(array.tolist(), depth - 1)
        return "scalar" if is_scalar else "array", array.dtype.str, array.shape, array.tobytes()

    def decode_node(self, node: Any, depth: int) -> Any:
        self._add_usage(depth)
        if node is None or type(node) in (float, int, bool, str, bytes):
            return node
        match node:
            case ("list" | "tuple" as kind, tuple() as entries):
                items = [self.decode_node(item, depth - 1) for item in entries]
                return items if kind == "list" else tuple(items)
            case ("float64", float() as number):
                return np.float64(number)
            case ("int", str() as digits):
                return int(digits, 16)
            case ("complex", float() as real, float() as imaginary):
                return complex(real, imaginary)
            case ("dict", tuple() as pairs):
                self._add_usage(depth, values=0, keys=len(pairs))
                return {
                    self.decode_node(key, depth - 1): self.decode_node(item, depth - 1) for key, item in pairs
                }
            case ("array" | "scalar" as kind, str() as dtype, tuple() as shape, bytes() as data) if (
                dtype in _NUMBER_TYPES
            ):
                array = np.frombuffer(data, dtype).reshape(shape).copy()
                # An empty array costs no bytes, whatever its other axes.
                self._add_usage(depth, values=0 if data else math.prod(filter(None, array.shape)))
                return array if kind == "array" else array[()]
            case ("exact", str() as kind, tuple() as entries):
                parts = [self.decode_node(part, depth - 1) for part in entries]
                keys, values = exact_types.estimate_cost(kind, parts)
                self._add_usage(depth, values, keys)
                return exact_types.join_parts(kind, parts)
            case ("reference", tuple() as fields) if self._resolve:
                return self._resolve(fields)
        raise NotSerializable(f"it holds the malformed node {reprlib.repr(node)}")
