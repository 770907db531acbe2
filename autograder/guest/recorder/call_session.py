"""A session that times each call on its own, and can run a notebook one cell at a time."""

import contextlib
import os
import signal
import sys
import time
from collections.abc import Iterator
from typing import Any

import msgpack

from autograder.guest import records
from autograder.guest.recorder.notebook import Cell
from autograder.guest.recorder.session import Session

MAX_REPORTED_BYTES = 200_000
_MIN_TIMER_SECONDS = 0.02
_ERROR_TAGS = {
    records.RECORD_TAGS[record_type]
    for record_type in (records.ErrorRecord, records.LimitRecord, records.EnvironmentRecord)
}
_PRINT_TAG = records.RECORD_TAGS[records.PrintRecord]


class CallSession(Session):
    def __init__(self, job: dict[str, Any], descriptor: int) -> None:
        super().__init__(job, descriptor)
        self._descriptor = descriptor
        self._cells: list[Cell] = []
        self._remaining_cell_seconds: float = job["cpu_seconds"]
        self._deadline: float | None = None
        self._is_timer_paused = False

    def import_program(self) -> None:
        """Run the program under a name that skips `if __name__ == "__main__"`. Errors are only recorded."""
        self.run_module("submission" if self.path.stem in sys.modules else self.path.stem)
        self.limiter.set_timer(0)

    def load_notebook(self) -> None:
        """Prepare the notebook for `run_cell`, and run none of it."""
        sys.modules["__main__"] = self.module
        self._cells = self._get_shell().load_notebook(self.path).cells
        self.limiter.set_timer(0)

    def run_cell(self, index: int, source: str | None) -> None:
        """Run the code cell `index`, or `source` in its place. All cells share the time limit of one run."""
        cell = self._cells[index] if source is None else self._cells[index]._replace(source=source)
        start_time = time.process_time()
        self.limiter.set_timer(max(self._remaining_cell_seconds, _MIN_TIMER_SECONDS))
        with self.record_errors(), self.limiter.guard_cell(has_later_cells=True):
            self._get_shell().run_notebook_cell(self.path, cell)
        self.limiter.set_timer(0)
        self._remaining_cell_seconds -= time.process_time() - start_time
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    @contextlib.contextmanager
    def limit_call(self, cpu_seconds: float) -> Iterator[None]:
        """End the process if this context uses `cpu_seconds`. A nested call shares the outer call's limit."""
        if self._deadline is not None:
            yield
            return
        self._deadline = time.process_time() + cpu_seconds
        previous_handler = signal.signal(signal.SIGPROF, self._handle_timer)
        self.limiter.set_timer(cpu_seconds)
        try:
            yield
        finally:
            self.limiter.set_timer(0)
            signal.signal(signal.SIGPROF, previous_handler)
            self._deadline = None

    def pause_timer(self) -> float:
        """Stop charging the current call, and return the argument for `resume_timer`."""
        self._is_timer_paused = True
        return time.thread_time()

    def resume_timer(self, pause_time: float) -> None:
        if self._deadline is not None:
            self._deadline += time.thread_time() - pause_time
        self._is_timer_paused = False

    def _handle_timer(self, *_: object) -> None:
        remaining_seconds = (self._deadline or 0) - time.process_time()
        if remaining_seconds <= 0 and not self._is_timer_paused:
            self.limiter.stop_at_limit("cpu")
        self.limiter.set_timer(max(remaining_seconds, _MIN_TIMER_SECONDS))

    def take_records(self, with_prints: bool) -> bytes:
        """Empty the record stream, and return its error records and, if `with_prints`, its print records."""
        if not (size := os.fstat(self._descriptor).st_size):
            return b""
        os.lseek(self._descriptor, 0, os.SEEK_SET)
        unpacker = msgpack.Unpacker(max_buffer_size=size)
        unpacker.feed(os.read(self._descriptor, size))
        os.ftruncate(self._descriptor, 0)
        errors, prints = bytearray(), bytearray()
        for record in unpacker:
            if record[0] in _ERROR_TAGS and len(errors) < MAX_REPORTED_BYTES:
                errors += msgpack.packb(record)
            elif with_prints and record[0] == _PRINT_TAG and len(prints) < MAX_REPORTED_BYTES:
                prints += msgpack.packb(record)
        return bytes(errors + prints)
