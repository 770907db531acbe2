"""Stops a program just ahead of the sandbox's limits, which identifies the line and keeps open figures."""

import contextlib
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import NoReturn

from autograder.guest.recorder.trace_writer import Location, TraceWriter
from autograder.guest.records import LimitRecord

MAX_OUTPUT_INTERRUPTS = 2
# Interrupts repeat at this interval, because a cell may catch one.
_RETRY_SECONDS = 0.02
_MAX_RETRIES = 25
_CELL_SHARE_OF_GRACE = 2 / 3


class CellInterrupt(KeyboardInterrupt):
    """Ends a notebook cell that reached a limit. The limit has already been recorded."""


class Limiter:
    def __init__(
        self,
        writer: TraceWriter,
        grace_seconds: float,
        on_limit: Callable[[], None],
        stop: Callable[[], NoReturn],
    ) -> None:
        """Call `on_limit` when a limit is reached, and `stop` if the program cannot continue after it.

        The cells after one that exhausted the CPU limit share `grace_seconds`.
        """
        self._writer = writer
        self._grace_seconds = grace_seconds
        self._on_limit = on_limit
        self._stop = stop
        self._grace_deadline: float | None = None
        self._is_in_cell = self._has_later_cells = False
        self._retry_count = self._output_interrupt_count = 0
        signal.signal(signal.SIGPROF, lambda *_: self._handle_timeout())

    def set_timer(self, cpu_seconds: float) -> None:
        """Allow `cpu_seconds` more of CPU time."""
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds, _RETRY_SECONDS)

    @contextlib.contextmanager
    def guard_cell(self, has_later_cells: bool) -> Iterator[None]:
        """Run one cell in this context. If it `has_later_cells`, a limit ends only the cell."""
        self._has_later_cells = has_later_cells
        self._set_grace_timer(_CELL_SHARE_OF_GRACE if has_later_cells else 1)
        try:
            self._is_in_cell = True
            yield
        finally:
            self._is_in_cell = False
            self._retry_count = 0
            self._set_grace_timer(1)

    def stop_at_limit(self, limit: str, location: Location | None = None) -> NoReturn:
        """Record that the program reached `limit` at `location` or the current line, and end the run."""
        try:
            self._record_limit(limit, location)
        finally:
            self._stop_run()

    def handle_endless_output(self) -> None:
        """Interrupt the current cell or end the run, because the output reached the hard limit."""
        self._output_interrupt_count += 1
        if not self._can_interrupt() or self._output_interrupt_count > MAX_OUTPUT_INTERRUPTS:
            self.stop_at_limit("output")
        self._record_limit("output")
        raise CellInterrupt

    def _handle_timeout(self) -> None:
        if self._retry_count > _MAX_RETRIES:
            self._stop_run()
        if not self._retry_count:
            if not self._can_interrupt():
                self.stop_at_limit("cpu")
            self._record_limit("cpu")
            self._grace_deadline = self._grace_deadline or time.process_time() + self._grace_seconds
        elif not self._writer.get_location()[1]:
            return  # The cell has ended, and the shell is cleaning up.
        self._retry_count += 1
        raise CellInterrupt

    def _can_interrupt(self) -> bool:
        is_main_thread = threading.current_thread() is threading.main_thread()
        has_time = self._grace_deadline is None or time.process_time() < self._grace_deadline
        return self._is_in_cell and self._has_later_cells and is_main_thread and has_time

    def _set_grace_timer(self, share: float) -> None:
        if self._grace_deadline is not None:
            self.set_timer(max(share * (self._grace_deadline - time.process_time()), _RETRY_SECONDS))

    def _record_limit(self, limit: str, location: Location | None = None) -> None:
        self._writer.write_record(LimitRecord(*(location or self._writer.get_location()), limit))
        self._on_limit()

    def _stop_run(self) -> NoReturn:
        signal.setitimer(signal.ITIMER_PROF, 0)
        self._stop()
