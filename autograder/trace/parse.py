"""Builds a `Run` from the recorder's records. Student code can forge them, so every size is bounded."""

import builtins
import contextlib
import math
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

import numpy as np

from autograder.guest import records
from autograder.guest.figure_format import LIMIT_REACHED, MAX_FIGURES
from autograder.guest.octave.installation import OCTAVE_PACKAGE
from autograder.sandbox import SandboxResult
from autograder.sandbox.result import MAX_RECORD_BYTES
from autograder.trace.condense import MAX_LINES, condense_lines, exceeds_limits
from autograder.trace.decode import decode_records
from autograder.trace.draws import MAX_DRAW_STREAMS, parse_draw_stream
from autograder.trace.environment import ENVIRONMENT_MESSAGES, EnvironmentIssue
from autograder.trace.printed import PrintedLine
from autograder.trace.run import (
    Array,
    PlotAxes,
    ProgramInputs,
    RecordedArray,
    RecordedScalar,
    Run,
    RunError,
    Series,
)

MAX_ARRAYS = 20_000
MAX_ARRAY_ELEMENTS = 50_000_000
MAX_SERIES = 5_000
MAX_ERRORS = 20
MAX_SOURCES = 200
MAX_UNCONDENSED_LINES = 5 * MAX_LINES
MAX_TEXT_FILE_BYTES = 100_000
TEXT_SUFFIXES = (".txt", ".csv", ".md", ".log", ".json", ".tsv")
SERIES_WIDTHS = {"points": (2, 3), "ranges": (3,), "arrows": (4, 6), "surface": (3,)}
SERIES_WIDTHS |= {"contours": (3,), "bins": (3,), "image": (5,)}
LIMIT_MESSAGES = {
    "cpu": "Time limit: the program used more processor time than a run may take.",
    "memory": "Memory limit: the program used more memory than a run may take.",
    "output": "Output limit: the program printed more than a run may print.",
}
_FLAGS = ("seeded", "incomplete", "cells_out_of_order")
_BUILTIN_EXCEPTIONS = {
    name
    for name, value in vars(builtins).items()
    if isinstance(value, type) and issubclass(value, BaseException)
}
_ERROR_RECORD_TYPES = (
    records.ErrorRecord,
    records.LimitRecord,
    records.EnvironmentRecord,
    records.FlagRecord,
)


def parse_runs(results: Iterable[SandboxResult]) -> Run:
    """Return one `Run` for the `results` of all of a submission's programs."""
    builder = _RunBuilder()
    for result in results:
        builder.add_result(result)
    builder.condense_output()
    return builder.run


def parse_errors(result: SandboxResult) -> Run:
    """Return a `Run` with only the problems, missing packages, environment issues and flags of `result`."""
    builder = _RunBuilder()
    builder.add_records(result, _ERROR_RECORD_TYPES)
    return builder.run


def parse_call_outcome(result: SandboxResult) -> records.CallRecord:
    """Return the last call record of `result`. Its outcome is empty if the import did not finish."""
    call_records = [records.CallRecord("", "")]
    with contextlib.suppress(ValueError):
        call_records.extend(record for _, record in decode_records(result.records, [records.CallRecord]))
    return call_records[-1]


class _RunBuilder:
    def __init__(self) -> None:
        self.run = Run()
        self._first_order = self._order = 0
        self._arrays: dict[int, Array] = {}
        self._array_uses: set[tuple[object, ...]] = set()
        self._expressions: dict[int, records.Expression] = {}
        self._read_paths: frozenset[str] | None = None
        self._element_count = 0
        self._series_count = 0
        self._truncation: records.TruncationRecord | None = None
        self._truncations: list[records.TruncationRecord] = []

    def add_result(self, result: SandboxResult) -> None:
        self._first_order, self._truncation = self._order, None
        self._expressions, self._read_paths = {}, None
        self.add_records(result, _HANDLERS)
        self.run.programs.append(ProgramInputs(self._order, self._read_paths))
        self._truncations += [self._truncation] if self._truncation else []
        self._add_text(result.output.decode(errors="replace"), self._order, "", 0)
        for path, content in result.written.items():
            if path.lower().endswith(TEXT_SUFFIXES) and len(content) <= MAX_TEXT_FILE_BYTES:
                self._add_text(content.decode(errors="replace"), self._order, path, 0)
        self.run.files |= result.written

    def add_records(self, result: SandboxResult, record_types: Iterable[type]) -> None:
        """Add the records of `result` that have one of `record_types`, then its exit reason."""
        self.run.incomplete |= len(result.records) >= MAX_RECORD_BYTES
        try:
            for sequence_number, record in decode_records(result.records, list(record_types)):
                self._order = self._first_order + sequence_number
                try:
                    _HANDLERS[type(record)](self, record)
                except ValueError, TypeError, KeyError:
                    self.run.incomplete = True
        except ValueError:
            self.run.incomplete = True
        if result.exit_reason != "finished":
            # The detail of a crash holds the exit status, which student code chooses.
            summary = "The program crashed." if result.exit_reason == "crashed" else result.detail
            self.run.problems.append(RunError(result.exit_reason, result.detail, summary=summary))

    def condense_output(self) -> None:
        run = self.run
        if self._truncations or exceeds_limits(run.lines):
            run.lines, has_dropped_digits = condense_lines(sorted(run.lines, key=attrgetter("order")))
            run.incomplete |= any(truncation.may_hide_results for truncation in self._truncations)
            # After a limit only the recorder can tell an endless loop's output from output that matters.
            has_reached_limit = any(error.kind in LIMIT_MESSAGES for error in run.problems)
            run.incomplete |= has_dropped_digits and not (self._truncations and has_reached_limit)

    def add_read_files(self, record: records.ReadFilesRecord) -> None:
        self._read_paths = frozenset(map(str, record.paths))

    def add_expression(self, record: records.ExpressionRecord) -> None:
        key, kind, callee, formula, operands = record
        self._expressions[key] = records.Expression(
            kind, callee[:200], formula, tuple(map(str, operands[:64]))
        )

    def add_number(self, record: records.NumberRecord) -> None:
        file, line, role, name, call, value, expression = record
        if math.isfinite(value):
            self.run.numbers.append(
                RecordedScalar(
                    value, self._order, file, line, role, name[:200], call, self._expressions.get(expression)
                )
            )

    def add_complex(self, record: records.ComplexRecord) -> None:
        array = np.frombuffer(record.content, complex).reshape(record.shape)
        if array.size and array.ndim <= 8 and self._reserve_capacity(array):
            self.run.complex_values.append(self._make_recorded_array(array, record))

    def add_array(self, record: records.ArrayRecord) -> None:
        _, line, role, name, call, key, shape, content, _ = record
        array = self._unpack_array(key, shape, content)
        use = (key, line, role, name, call)
        if use not in self._array_uses and self._reserve_capacity(array):
            self._array_uses.add(use)
            self.run.arrays.append(self._make_recorded_array(array, record))

    def _make_recorded_array(
        self, array: Any, record: records.ArrayRecord | records.ComplexRecord
    ) -> RecordedArray:
        file, line, role, name, call = record[:5]
        expression = self._expressions.get(record.expression)
        return RecordedArray(array, self._order, file, line, role, name[:200], call, expression)

    def add_draws(self, record: records.DrawsRecord) -> None:
        if len(self.run.draws) < MAX_DRAW_STREAMS:
            self.run.draws.append(parse_draw_stream(record))

    def add_print(self, record: records.PrintRecord) -> None:
        self._add_text(record.text, self._order, record.file, record.line)

    def add_deferred_print(self, record: records.DeferredPrintRecord) -> None:
        order = min(self._first_order + max(record.record_count, 0), self._order)
        self._add_text(record.text, order, record.file, record.line)

    def add_truncation(self, record: records.TruncationRecord) -> None:
        self._truncation = record

    def add_figure(self, record: records.FigureRecord) -> None:
        for caption_parts, has_named_ticks, packed_series in record.panels:
            caption = " | ".join(caption_parts[:3])[:500]
            texts = tuple(part[:200] for part in map(str, caption_parts[:64]))
            if series := self._unpack_series(packed_series):
                axes = PlotAxes(
                    series, caption, self._order, record.file, record.line, bool(has_named_ticks), texts
                )
                self.run.panels.append(axes)

    def add_image(self, record: records.ImageRecord) -> None:
        if len(self.run.pictures) < MAX_FIGURES:
            self.run.pictures.append(record.content)
        else:
            self.run.pictures[MAX_FIGURES:] = [LIMIT_REACHED]

    def add_source(self, record: records.SourceRecord) -> None:
        if len(self.run.sources) < MAX_SOURCES:
            self.run.sources.setdefault(record.file, record.text)

    def add_error(self, record: records.ErrorRecord) -> None:
        if len(self.run.problems) >= MAX_ERRORS:
            return
        kind = record.class_name[:80]
        message = f"{kind}: {record.message[:300]}"
        if kind == "EOFError":
            message = "The program waits for input, but there is no keyboard."
        summary = (
            record.builtin_class_name if record.builtin_class_name in _BUILTIN_EXCEPTIONS else "Exception"
        )
        self.run.problems.append(RunError(kind, message, record.file[:300], record.line, summary))
        # A dotted name is a missing submodule of an installed package, which is the program's error.
        package = record.missing_module[:60]
        if record.missing_module.isidentifier() and package not in self.run.missing_packages:
            self.run.missing_packages.append(package)

    def add_limit(self, record: records.LimitRecord) -> None:
        if (message := LIMIT_MESSAGES.get(record.limit)) and len(self.run.problems) < MAX_ERRORS:
            self.run.problems.append(RunError(record.limit, message, record.file[:300], record.line, message))

    def add_mapped_path(self, record: records.MappedPathRecord) -> None:
        self.run.mapped_paths.append((record.file[:300], record.line))

    def add_remark(self, record: records.RemarkRecord) -> None:
        if len(self.run.remarks) < MAX_ERRORS:
            self.run.remarks.append(record.text[:300])

    def add_environment_issue(self, record: records.EnvironmentRecord) -> None:
        kind, detail, file, line = record
        if kind == "octave_missing" and OCTAVE_PACKAGE not in self.run.missing_packages:
            self.run.missing_packages.append(OCTAVE_PACKAGE)
        if kind in ENVIRONMENT_MESSAGES and len(self.run.environment_issues) < MAX_ERRORS:
            self.run.environment_issues.append(EnvironmentIssue(kind, detail[:300], file[:300], line))

    def add_flag(self, record: records.FlagRecord) -> None:
        if record.name in _FLAGS:
            setattr(self.run, record.name, True)

    def _unpack_array(self, key: int, shape: tuple[int, ...], content: bytes | None) -> Array:
        if content is not None and key not in self._arrays:
            array = np.frombuffer(content).reshape(shape)
            if not array.size or not 1 <= array.ndim <= 8:
                raise ValueError(f"an array must have elements and 1 to 8 axes, got shape {array.shape}")
            self._arrays[key] = array
        return self._arrays[key]

    def _unpack_series(self, packed_series: Any) -> list[Series]:
        series = []
        for kind, label, *packed_array in packed_series:
            rows = self._unpack_array(*packed_array)
            self._series_count += 1
            self.run.incomplete |= self._series_count > MAX_SERIES
            has_valid_shape = rows.ndim == 2 and rows.shape[1] in SERIES_WIDTHS[kind]
            if has_valid_shape and self._series_count <= MAX_SERIES and self._reserve_capacity(rows):
                finite_rows = rows[np.isfinite(rows).all(axis=1)]
                series += [Series(kind, str(label)[:200], finite_rows)] if len(finite_rows) else []
        return series

    def _reserve_capacity(self, array: Any) -> bool:
        """Count `array` against the limits, and return whether it fits. If not, the run is incomplete."""
        self._element_count += array.size
        array_count = len(self.run.arrays) + len(self.run.complex_values)
        has_capacity = array_count < MAX_ARRAYS and self._element_count < MAX_ARRAY_ELEMENTS
        self.run.incomplete |= not has_capacity
        return has_capacity

    def _add_text(self, text: str, order: int, file: str, line: int) -> None:
        parts = text.splitlines()
        if len(parts) > MAX_LINES or len(self.run.lines) > MAX_UNCONDENSED_LINES:
            self.run.incomplete = True
            parts = [] if len(self.run.lines) > MAX_UNCONDENSED_LINES else parts
            del parts[MAX_LINES // 2 : -MAX_LINES // 2]
        self.run.lines += [PrintedLine(part, order, file, line) for part in parts]


_HANDLERS: dict[type, Callable[[_RunBuilder, Any], None]] = {
    records.ExpressionRecord: _RunBuilder.add_expression,
    records.ComplexRecord: _RunBuilder.add_complex,
    records.ReadFilesRecord: _RunBuilder.add_read_files,
    records.NumberRecord: _RunBuilder.add_number,
    records.ArrayRecord: _RunBuilder.add_array,
    records.DrawsRecord: _RunBuilder.add_draws,
    records.PrintRecord: _RunBuilder.add_print,
    records.DeferredPrintRecord: _RunBuilder.add_deferred_print,
    records.TruncationRecord: _RunBuilder.add_truncation,
    records.FigureRecord: _RunBuilder.add_figure,
    records.ImageRecord: _RunBuilder.add_image,
    records.SourceRecord: _RunBuilder.add_source,
    records.ErrorRecord: _RunBuilder.add_error,
    records.LimitRecord: _RunBuilder.add_limit,
    records.MappedPathRecord: _RunBuilder.add_mapped_path,
    records.RemarkRecord: _RunBuilder.add_remark,
    records.EnvironmentRecord: _RunBuilder.add_environment_issue,
    records.FlagRecord: _RunBuilder.add_flag,
}
