"""Splits library values into parts that `codec` supports, and builds them again from untrusted parts.

Only the exact types count. An instance of a subclass may override any method, so it is sent as a reference.
"""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
lazy import pandas as pd  # type: ignore[import-untyped]
lazy from scipy import sparse

MAX_FRACTION_BITS = 20_000
_SPARSE_TYPES = {f"{layout}_{kind}" for layout in ("csr", "csc", "coo") for kind in ("array", "matrix")}
_INDEX_TYPES = {"Index", "RangeIndex", "MultiIndex", "DatetimeIndex", "TimedeltaIndex", "CategoricalIndex"}
_TYPE_NAMES = {
    "builtins": {"set", "frozenset", "range", "slice", "ellipsis"},
    "fractions": {"Fraction"},
    "decimal": {"Decimal"},
    "numpy": {"ndarray", "Generator"},
    "scipy": _SPARSE_TYPES,
    "pandas": {"Series", "DataFrame", *_INDEX_TYPES},
}
_TIME_DTYPE = re.compile(r"<[Mm]8\[\w{1,2}\]")
_COLUMN_DTYPE = re.compile(r"object|str|string|boolean|U?Int\d\d?|Float\d\d")


def is_supported(value: Any) -> bool:
    """Return whether `split_value` accepts the type of `value`."""
    value_type = type(value)
    if isinstance(value, np.dtype):
        return bool(value.kind in "biufcO")
    if value_type is np.random.Generator:
        return type(value.bit_generator) is np.random.PCG64
    if value_type is np.ndarray:
        return bool(value.dtype.kind in "OU" or _TIME_DTYPE.fullmatch(value.dtype.str))
    return value_type.__name__ in _TYPE_NAMES.get(str(value_type.__module__).partition(".")[0], ())


def split_value(value: Any) -> tuple[Any, ...] | None:
    """Return the kind of `value` followed by its parts, or None if its type is not supported."""
    if not is_supported(value):
        return None
    match name := "dtype" if isinstance(value, np.dtype) else type(value).__name__:
        case "set" | "frozenset":
            return name, sorted(value, key=repr)
        case "range" | "slice":
            return name, value.start, value.stop, value.step
        case "ellipsis":
            return (name,)
        case "Fraction":
            return name, value.numerator, value.denominator
        case "Decimal" | "dtype":
            return name, str(value)
        case "Generator":
            return name, value.bit_generator.state
        case "ndarray" if value.dtype.kind in "Mm":
            return "times", value.dtype.str, value.view(np.int64)
        case "ndarray":
            return "strings" if value.dtype.kind == "U" else "objects", value.shape, value.ravel().tolist()
        case "Series":
            return name, _split_column(value), value.index, value.name
        case "DataFrame":
            return name, [_split_column(column) for _, column in value.items()], value.index, value.columns
        case "RangeIndex":
            return name, range(value.start, value.stop, value.step), value.name
        case "MultiIndex":
            return name, [value.get_level_values(level) for level in range(value.nlevels)]
        case _ if name in _INDEX_TYPES:
            return "Index", _split_column(value), value.name
    entries = value.tocoo()
    return name, entries.shape, entries.data, list(entries.coords)


def _split_column(column: Any) -> tuple[Any, ...]:
    """Return the name of the dtype of the Series or Index `column`, followed by its data."""
    dtype = column.dtype
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return "numpy", column.to_numpy()
    if dtype.name == "category":
        return "category", column.array.codes, dtype.categories, dtype.ordered
    if _COLUMN_DTYPE.fullmatch(dtype.name) and dtype.name != "object":
        return dtype.name, column.to_numpy(object, na_value=None).tolist()
    return "object", column.tolist()


def estimate_cost(kind: str, parts: list[Any]) -> tuple[int, int]:
    """Return how many hashed keys and further values `join_parts` would make of `parts`."""
    match kind, *parts:
        case "set" | "frozenset", list() as items:
            return len(items), 0
        case "range", int() as start, int() as stop, int() as step:
            return 0, len(range(start, stop, step))
        case "strings", tuple() as shape, list() as items:  # NumPy pads each string to the longest.
            return 0, len(items) * max(map(len, items), default=0) // 8 + _count_empty(shape)
        case "objects", tuple() as shape, _:
            return 0, _count_empty(shape)
        case _, tuple() as shape, *_ if kind in _SPARSE_TYPES:
            return 0, sum(map(abs, shape)) // 8
    return 0, 0


def _count_empty(shape: tuple[int, ...]) -> int:
    return 0 if all(shape) else abs(math.prod(filter(None, shape)))


def join_parts(kind: str, parts: list[Any]) -> Any:
    """Return the value that `split_value` split into `kind` and `parts`. Forged parts raise an exception."""
    match kind, *parts:
        case "set" | "frozenset", list() as items:
            return set(items) if kind == "set" else frozenset(items)
        case "range", int() as start, int() as stop, int() as step:
            return range(start, stop, step)
        case "slice", start, stop, step:
            return slice(start, stop, step)
        case ("ellipsis",):
            return ...
        case "Fraction", int() as top, int() as bottom if (
            abs(top) | bottom
        ).bit_length() < MAX_FRACTION_BITS:
            return Fraction(top, bottom)
        case "Decimal", str() as digits if len(digits) + abs(Decimal(digits).adjusted()) < MAX_FRACTION_BITS:
            return Decimal(digits)
        case "dtype", str() as name if name.isalnum() and np.dtype(name).kind in "biufcO":
            return np.dtype(name)
        case "Generator", dict() as state:
            generator = np.random.default_rng(0)
            generator.bit_generator.state = state
            return generator
        case "times", str() as dtype, np.ndarray() as ticks if _TIME_DTYPE.fullmatch(dtype):
            return ticks.astype(np.int64).view(dtype)
        case "strings", tuple() as shape, list() as items if all(type(item) is str for item in items):
            return np.array(items, str).reshape(shape)
        case "objects", tuple() as shape, list() as items:
            return np.fromiter(items, object, len(items)).reshape(shape)
        case _, tuple() as shape, np.ndarray() as data, list() as coordinates if kind in _SPARSE_TYPES:
            return getattr(sparse, kind)(sparse.coo_array((data, tuple(coordinates)), shape))
    return _join_pandas_parts(kind, parts)


def _join_pandas_parts(kind: str, parts: list[Any]) -> Any:
    match kind, *parts:
        case "Series", column, pd.Index() as index, name:
            return _join_column(column).set_axis(index).rename(name if not callable(name) else None)
        case "DataFrame", list() as columns, pd.Index() as index, pd.Index() as names:
            series = [_join_column(column).set_axis(range(len(index))) for column in columns]
            frame = pd.DataFrame(dict(enumerate(series)), range(len(index)))
            return frame.set_axis(index).set_axis(names, axis=1)
        case "RangeIndex", range() as values, name:
            return pd.RangeIndex(values, name=name)
        case "MultiIndex", list() as levels:
            return pd.MultiIndex.from_arrays(levels)
        case "Index", column, name:
            return pd.Index(_join_column(column), name=name)
    raise ValueError(f"it holds a malformed value of the kind {kind[:40]!r}")


def _join_column(column: Any) -> Any:
    match column:
        case "numpy", np.ndarray() as values:
            return pd.Series(values)
        case "category", np.ndarray() as codes, pd.Index() as categories, bool() as is_ordered:
            return pd.Series(pd.Categorical.from_codes(codes, categories, is_ordered))
        case str() as dtype, list() as values if _COLUMN_DTYPE.fullmatch(dtype):
            return pd.Series(values, dtype=dtype)
    raise ValueError("it holds a malformed column")
