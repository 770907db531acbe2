"""Runs the test's functions for student code, within limits on their number and on the grader's time."""

import contextlib
import functools
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder.model.verdict import CheckAborted, wrong

CALLBACKS_PER_SECOND = 100_000
"""The callbacks that a call may make for each second of its time limit."""
BYTES_PER_CALLBACK = 4000
"""A callback counts once more for each time that it transfers this many bytes."""
GRADER_TIME_FACTOR = 10
"""A call's callbacks may use this many times its time limit in the grader."""


class CallbackTimeout(BaseException):
    """The callbacks of one call have used up their time in the grader."""


@contextlib.contextmanager
def limit_grader_time(cpu_seconds: float) -> Iterator[None]:
    """Raise `CallbackTimeout` after `cpu_seconds`: student code chooses a callback's arguments.

    Python delivers signals to the main thread alone, so in another thread this does nothing.
    """
    if not hasattr(signal, "SIGVTALRM") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def raise_timeout(*_: object) -> None:
        raise CallbackTimeout

    previous_handler = signal.signal(signal.SIGVTALRM, raise_timeout)
    previous_timer = signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *previous_timer)
        signal.signal(signal.SIGVTALRM, previous_handler)


def may_lack_vectorization(error: Exception, arguments: tuple[Any, ...]) -> bool:
    """Return whether a callback may have raised `error` only because one of `arguments` is an array."""
    message = str(error)
    is_scalar_error = "can be converted to Python scalars" in message or "truth value of an array" in message
    return is_scalar_error and any(isinstance(argument, np.ndarray) for argument in arguments)


class CountedFunction:
    """Counts the evaluations of `function`, and fails the item at once when they exceed `limit`.

    One evaluation takes `point_size` numbers of the first argument, so a vectorized call counts for each of
    its points. If `point_size` is None, each call counts once.
    """

    def __init__(
        self, function: Callable[..., Any], limit: int | None = None, point_size: int | None = 1
    ) -> None:
        self.count = 0
        self._limit, self._point_size = limit, point_size
        self._function = function
        functools.update_wrapper(self, function, updated=())

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        first_argument = next(iter([*arguments, *keywords.values()]), 0)
        self.count += max(1, np.size(first_argument) // self._point_size) if self._point_size else 1
        if self._limit is not None and self.count > self._limit:
            raise CheckAborted(wrong(f"The function was evaluated more than {self._limit:,} times."))
        return self._function(*arguments, **keywords)
