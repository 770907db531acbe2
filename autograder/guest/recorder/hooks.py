"""The builtins that instrumented code calls. Their names are not identifiers, so no variable shadows them."""

import builtins
import functools
import operator
import sys
import traceback
from inspect import CO_OPTIMIZED
from types import FrameType, ModuleType
from typing import Any

from autograder.guest.recorder.trace_writer import Site, TraceWriter
from autograder.guest.records import Expression, ExpressionRecord

HOOK_NAMES = RECORD, SNAPSHOT, COUNTERS, DECREMENT = "<record>", "<snapshot>", "<counters>", "<decrement>"
RECORDED_ITERATIONS = 64
MAX_NUMBERS_PER_SITE = 250_000
# Covers the recorder's frames below the program and the hooks' frames above it.
RESERVED_FRAMES = 100
_MAX_RECURSION_LIMIT = 2**31 - 1

_sites: list[Site] = []
_expressions: list[ExpressionRecord] = []
_remaining_numbers: list[int] = []
_remaining_iterations: list[int] = []


def add_site(site: Site, expression: Expression) -> int:
    """Register `expression` at `site`, and return the index that instrumented code passes to the hooks."""
    _expressions.append(ExpressionRecord(len(_sites), *expression))
    _sites.append(site)
    _remaining_numbers.append(MAX_NUMBERS_PER_SITE)
    return len(_sites) - 1


def add_counter() -> int:
    """Create a counter that starts at `RECORDED_ITERATIONS`, and return its index."""
    _remaining_iterations.append(RECORDED_ITERATIONS)
    return len(_remaining_iterations) - 1


def install_hooks(writer: TraceWriter) -> None:
    """Add the hooks, which write to `writer`, to `builtins`, and reserve stack frames for them."""

    def record_value[T](index: int, value: T, site: Site | None = None) -> T:
        if _remaining_numbers[index] > 0 and not issubclass(type(value), ModuleType):
            try:
                _remaining_numbers[index] -= writer.write_value(
                    site or _sites[index], value, _expressions[index]
                )
            except Exception as error:
                # An unreadable value is skipped. An error from the program's signal handler propagates.
                frames = traceback.walk_tb(error.__traceback__)
                if any(frame.f_code.co_filename in writer.student_files for frame, _ in frames):
                    raise
        return value

    def record_snapshot(index: int, names: tuple[str, ...]) -> None:
        frame = sys._getframe(1)
        file, line, role, _, call = _sites[index]
        for name in names:
            record_value(index, _read_variable(frame, name), (file, line, role, name, call))

    implementations = record_value, record_snapshot, _remaining_iterations, _decrement_counter
    vars(builtins).update(zip(HOOK_NAMES, implementations, strict=True))
    _reserve_frames()


def _decrement_counter(index: int) -> bool:
    # Another thread may have reached zero since the test.
    _remaining_iterations[index] = max(_remaining_iterations[index] - 1, 0)
    return True


def _read_variable(frame: FrameType, name: str) -> object:
    """Return the variable `name` of `frame`, or None, without calling methods of a custom namespace."""
    variables: Any = frame.f_locals
    if frame.f_code.co_flags & CO_OPTIMIZED:
        if name in variables:
            return variables[name]
    elif issubclass(type(variables), dict) and dict.__contains__(variables, name):
        return dict.__getitem__(variables, name)
    return dict.get(frame.f_globals, name)


@functools.cache
def _reserve_frames() -> None:
    """Keep the real recursion limit `RESERVED_FRAMES` above the one that the program sets and reads."""
    get_real_limit, set_real_limit = sys.getrecursionlimit, sys.setrecursionlimit
    program_limit = get_real_limit()

    @functools.wraps(get_real_limit)
    def get_limit() -> int:
        return program_limit

    @functools.wraps(set_real_limit)
    def set_limit(limit: int, /) -> None:
        nonlocal program_limit
        limit = operator.index(limit)
        is_valid = 1 < limit <= _MAX_RECURSION_LIMIT
        set_real_limit(min(limit + RESERVED_FRAMES, _MAX_RECURSION_LIMIT) if is_valid else limit)
        program_limit = limit

    set_limit(program_limit)
    vars(sys).update(getrecursionlimit=get_limit, setrecursionlimit=set_limit)
