"""Limits the memory of a grading process: student code chooses the values that a key or a test works on."""

import contextlib
import sys
import threading
from collections.abc import Iterator
lazy import resource

from autograder.model.limits import MB
lazy from autograder.sandbox.processes import read_data_bytes

MIN_GRADER_MB = 2048
RUN_MEMORY_FACTOR = 2


class _DataLimit:
    """The soft `RLIMIT_DATA` of this process. A Dask worker's threads share it, so their budgets add up."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._budget_bytes = self._baseline_bytes = 0
        self._original_limits = 0, 0

    def add_budget(self, byte_count: int) -> None:
        """Let the process grow by `byte_count` more. With no budget left, restore the original limit."""
        with self._lock:
            if not self._budget_bytes:
                self._baseline_bytes = read_data_bytes()
                self._original_limits = resource.getrlimit(resource.RLIMIT_DATA)
            self._budget_bytes += byte_count
            soft_limit, hard_limit = self._original_limits
            max_bytes = self._baseline_bytes + self._budget_bytes
            if self._budget_bytes and (soft_limit == resource.RLIM_INFINITY or max_bytes < soft_limit):
                soft_limit = max_bytes
            resource.setrlimit(resource.RLIMIT_DATA, (soft_limit, hard_limit))


_data_limit = _DataLimit()


@contextlib.contextmanager
def limit_grader_memory(run_memory_mb: int) -> Iterator[None]:
    """Have an allocation raise `MemoryError` once this process has grown too much in this context.

    It may grow by `RUN_MEMORY_FACTOR` times `run_memory_mb`, and by at least `MIN_GRADER_MB`. Only Linux
    enforces such a limit.
    """
    if sys.platform != "linux":
        yield
        return
    budget_bytes = max(MIN_GRADER_MB, RUN_MEMORY_FACTOR * run_memory_mb) * MB
    _data_limit.add_budget(budget_bytes)
    try:
        yield
    finally:
        _data_limit.add_budget(-budget_bytes)
