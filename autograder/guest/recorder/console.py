"""Records printed text with the source line that printed it, and keeps both ends of oversized output."""

import io
import sys
import warnings
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from autograder.guest.recorder.trace_writer import Location, TraceWriter
from autograder.guest.records import DeferredPrintRecord, PrintRecord, TruncationRecord
from autograder.guest.truncation import (
    DIGIT_PATTERN,
    MAX_LOCATION_LENGTH,
    MIN_PRINT_LENGTH,
    RETAINED_PRINT_COUNT,
    shorten_text,
)

HARD_LIMIT_FACTOR = 16
"""Output of this many times the limit is treated as endless."""
_RECENT_PRINT_COUNT = 1000


@dataclass
class _LocationOutput:
    """The output of one source line."""

    byte_count: int = 0
    last_print_index: int = 0
    has_dropped_digits: bool = False
    tail: deque[tuple[int, DeferredPrintRecord]] = field(default_factory=deque)
    """The latest prints past the output limit, each after its index among all prints."""

    def defer_print(self, print_index: int, record: DeferredPrintRecord) -> None:
        text, dropped_text = shorten_text(record.text)
        self.last_print_index = print_index
        self.tail.append((print_index, record._replace(text=text) if dropped_text else record))
        if len(self.tail) > RETAINED_PRINT_COUNT:
            dropped_text += self.tail.popleft()[1].text
        self.has_dropped_digits = self.has_dropped_digits or bool(DIGIT_PATTERN.search(dropped_text))


class Console(io.RawIOBase):
    """The raw stream under `sys.stdout` and `sys.stderr`."""

    def __init__(self, writer: TraceWriter, max_bytes: int, on_endless_output: Callable[[], None]) -> None:
        """Truncate output past `max_bytes`, and call `on_endless_output` at the hard limit."""
        self._writer = writer
        self._max_bytes = max_bytes
        self._hard_limit = HARD_LIMIT_FACTOR * max_bytes
        self._on_endless_output = on_endless_output
        self._byte_count = self._print_count = 0
        self._is_truncated = False
        self._outputs: defaultdict[Location, _LocationOutput] = defaultdict(_LocationOutput)

    def install(self) -> None:
        """Redirect the standard streams and warnings to this console."""
        stream: Any = self
        sys.stdout = sys.stderr = io.TextIOWrapper(stream, "utf-8", "replace", line_buffering=True)

        # A library's warning can hold numbers that the student did not report.
        def show_warning(message: Any, category: type[Warning], *_: Any, **__: Any) -> None:
            self._writer.write_remark(f"{category.__name__}: {message}")

        warnings.showwarning = show_warning

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, content: Any) -> int:
        writer = self._writer
        location = writer.get_location()
        text = writer.strip_scratch_directory(bytes(content).decode(errors="replace"))
        output = self._outputs[location]
        size = max(len(content), MIN_PRINT_LENGTH)
        output.byte_count += size
        self._byte_count += size
        self._print_count += 1
        if self._byte_count <= self._max_bytes or output.byte_count <= MAX_LOCATION_LENGTH:
            writer.write_record(PrintRecord(*location, text))
        else:
            if not self._is_truncated:
                self._is_truncated = True
                # This record stands if the process is killed before it writes the buffered tails.
                writer.write_record(TruncationRecord(may_hide_results=True))
            output.defer_print(self._print_count, DeferredPrintRecord(*location, text, writer.record_count))
        if self._byte_count > self._hard_limit:
            self._hard_limit = self._byte_count + HARD_LIMIT_FACTOR * self._max_bytes
            self._on_endless_output()
        return len(content)

    def close(self) -> None:
        """Stay open: a program may rewrap `sys.stdout.buffer`, and the old wrapper then closes it."""

    def mark_endless_loop(self) -> None:
        """Treat the source lines that are still printing as an endless loop, whose output holds no result."""
        for output in self._outputs.values():
            if self._print_count - output.last_print_index < _RECENT_PRINT_COUNT:
                output.has_dropped_digits = False

    def write_tails(self) -> None:
        """Write the buffered end of each truncated source line's output."""
        if self._is_truncated:
            outputs = self._outputs.values()
            for _, record in sorted(entry for output in outputs for entry in output.tail):
                self._writer.write_record(record)
            self._writer.write_record(TruncationRecord(any(output.has_dropped_digits for output in outputs)))
