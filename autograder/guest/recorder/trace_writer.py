"""Writes the record stream. Each record is written unbuffered, so a crash or a kill loses none."""

import os
import sys
from collections import Counter
from types import FrameType
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from autograder.guest import records
from autograder.guest.recorder.values import extract_numbers

type Location = tuple[str, int]
"""File and line."""
type Site = tuple[str, int, str, str, str]
"""File, line, role, name, and the function that returns or receives the value."""

MAX_ARRAY_BYTES = 24_000_000
RESERVED_ARRAY_BYTES = 8_000_000
"""Beyond `MAX_ARRAY_BYTES`, for reported arrays and for the sites that have recorded little."""
RESERVED_BYTES_PER_SITE = 100_000
_REPORTING_ROLES = ("shown", "saved", "image")
MAX_MESSAGE_LENGTH = 300


class TraceWriter:
    def __init__(self, descriptor: int, max_array_size: int) -> None:
        """Write records to `descriptor`. Arrays of more than `max_array_size` elements are not recorded."""
        self._descriptor = descriptor
        self._max_array_size = max_array_size
        self._sent_array_keys: set[int] = set()
        self._sent_array_uses: set[tuple[int, Site]] = set()
        self._sent_expression_keys: set[int] = set()
        self._array_bytes = 0
        self._bytes_by_site: Counter[Site] = Counter()
        self._is_incomplete = False
        self._scratch_directory = os.path.dirname(os.getcwd())
        self.record_count = 0
        self.student_files: dict[str, str] = {}
        """Paths in the submission, keyed by the `co_filename` of their code objects."""

    def write_record(self, record: records.Record) -> None:
        fields = (records.RECORD_TAGS[type(record)], *record)
        os.write(self._descriptor, msgpack.packb(fields, unicode_errors="replace"))
        self.record_count += 1

    def write_environment_issue(self, kind: str, detail: str = "", location: Location | None = None) -> None:
        """Record that the grader's environment differs from the student's. `kind` names the difference."""
        file, line = location or self.get_location()
        self.write_record(records.EnvironmentRecord(kind, self.format_message(detail), file, line))

    def write_mapped_path(self) -> None:
        """Record that the current line uses a path that exists only on the student's machine."""
        self.write_record(records.MappedPathRecord(*self.get_location()))

    def write_seeded(self) -> None:
        """Record that the program seeds a random generator."""
        self.write_record(records.FlagRecord("seeded"))

    def write_incomplete(self) -> None:
        """Record that evidence was lost, so that a missing result is not taken for absent work."""
        if not self._is_incomplete:
            self._is_incomplete = True
            self.write_record(records.FlagRecord("incomplete"))

    def write_remark(self, text: str) -> None:
        """Record `text` for the run's transcript. Its numbers are not evidence."""
        self.write_record(records.RemarkRecord(self.format_message(text)))

    def write_source(self, file: str, text: str) -> None:
        """Record the `text` in which the line numbers of `file` are counted."""
        self.write_record(records.SourceRecord(file, text))

    def write_value(
        self, site: Site, value: object, expression: records.ExpressionRecord | None = None
    ) -> int:
        """Record the numbers in `value`, the result of `expression` at `site`, and return their count."""
        file, line, role, name, call = site
        number_count = 0
        for label, part in extract_numbers(value, name, self._max_array_size):
            source, key = (file, line, role, label, call), self._declare_expression(expression)
            if isinstance(part, float):
                number_count += 1
                self.write_record(records.NumberRecord(*source, part, key))
            elif self._admit_array(site):
                number_count += part.size
                if content := self._write_array(source, part, key):
                    self._array_bytes += len(content)
                    self._bytes_by_site[site] += len(content)
        return number_count

    def _write_array(self, source: Site, array: NDArray[Any], expression_key: int) -> bytes | None:
        """Write `array` unless `source` has recorded an equal one, and return the content that was sent."""
        content: bytes | None
        if array.dtype.kind == "c":
            content = array.tobytes()
            self.write_record(records.ComplexRecord(*source, array.shape, content, expression_key))
            return content
        key, shape, content = self.pack_array(array)
        if (key, source) not in self._sent_array_uses:
            self._sent_array_uses.add((key, source))
            self.write_record(records.ArrayRecord(*source, key, shape, content, expression_key))
        return content

    def _admit_array(self, site: Site) -> bool:
        """Return whether `site` may write an array. A hot loop must not crowd out the results after it."""
        if self._array_bytes < MAX_ARRAY_BYTES:
            return True
        if site[2] not in _REPORTING_ROLES and self._bytes_by_site[site] >= RESERVED_BYTES_PER_SITE:
            return False
        if self._array_bytes < MAX_ARRAY_BYTES + RESERVED_ARRAY_BYTES:
            return True
        self.write_incomplete()
        return False

    def _declare_expression(self, expression: records.ExpressionRecord | None) -> int:
        """Write `expression` unless it was written before, and return its key."""
        if expression is None:
            return records.NO_EXPRESSION
        if expression.key not in self._sent_expression_keys:
            self._sent_expression_keys.add(expression.key)
            self.write_record(expression)
        return expression.key

    def pack_array(self, array: NDArray[np.float64]) -> records.PackedArray:
        """Return the wire form of `array`. The content is omitted if an equal array was packed before."""
        content = array.tobytes()
        key = hash((array.shape, content))
        if key in self._sent_array_keys:
            return key, array.shape, None
        self._sent_array_keys.add(key)
        return key, array.shape, content

    def strip_scratch_directory(self, text: str) -> str:
        """Return `text` without the run's random directory name, which would make equal runs differ."""
        return text.replace(self._scratch_directory, "")

    def format_message(self, text: str) -> str:
        """Return `text` without the scratch directory, and truncated to `MAX_MESSAGE_LENGTH`."""
        return self.strip_scratch_directory(text)[:MAX_MESSAGE_LENGTH]

    def get_location(self) -> Location:
        """Return the innermost line of student code on the stack, or `("", 0)` if there is none."""
        frame: FrameType | None = sys._getframe(1)
        while frame is not None:
            if frame.f_code.co_filename in self.student_files:
                return self.student_files[frame.f_code.co_filename], frame.f_lineno or 0
            frame = frame.f_back
        return "", 0
