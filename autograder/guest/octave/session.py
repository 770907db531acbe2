"""One recorded run of a MATLAB program: turns Octave's events into the records of a Python run."""

import contextlib
import json
import math
import re
import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from autograder.guest import records
from autograder.guest.octave.data_files import restore_mat_classes
from autograder.guest.octave.installation import find_octave
from autograder.guest.octave.plots import PlotReplayer
from autograder.guest.octave.process import OctaveProgram, squeeze_vectors
from autograder.guest.recorder import render
from autograder.guest.recorder.figures import FigureRecorder
from autograder.guest.recorder.outputs import OutputFileRecorder
from autograder.guest.recorder.trace_writer import Location, TraceWriter
from autograder.guest.stale_manifest import STALE_MANIFEST

_MAX_DRAWN_VALUES = 1_000_000
# MATLAB raises these too. Any other error may come from a feature that Octave lacks.
_PORTABLE_ERRORS = {
    "Octave:nonconformant-args": "ValueError",
    "Octave:index-out-of-bounds": "IndexError",
    "Octave:bad-index": "IndexError",
}
_SHAPE_DIFFERENCES = re.compile(r'"|\b(?:string|sparse|speye|spdiags)\b')
"""Octave gives a string the shape of its characters, and does not broadcast sparse matrices."""
_UNDEFINED_NAME = re.compile(r"'(\w+)' undefined")
_IMAGINARY_NUMBER = re.compile(r"(?:\d|Inf|NaN)[ij]\b")

render.warm_up()


class _OctaveWriter(TraceWriter):
    location: Location = ("", 0)

    def get_location(self) -> Location:
        return self.location


def run_program(job: dict[str, Any], descriptor: int) -> None:
    """Run `job["program"]` under Octave, and write its records to `descriptor`."""
    session = OctaveSession(job, descriptor)
    if program := session.load_program():
        if not (program.signature and program.signature.inputs):
            session.run_command(program, program.main_name)
        session.record_final_state()


def _has_imaginary_part(value: Any) -> bool:
    is_complex = isinstance(value, np.ndarray) and value.dtype.kind == "c" and value.size
    return bool(is_complex and np.abs(value.imag).max() > records.IMAGINARY_NOISE_RTOL * np.abs(value).max())


class OctaveSession:
    def __init__(self, job: dict[str, Any], descriptor: int) -> None:
        self.writer = _OctaveWriter(descriptor, job["largest_array"])
        self.writer.location = job["program"], 0
        self._job = job
        self._workspace = Path.cwd()
        try:
            for name in restore_mat_classes(self._workspace, job.get("mat_classes", {})):
                self.writer.write_environment_issue("octave", f"the class of {name} in a MAT-file")
        except Exception as error:
            self.writer.write_environment_issue("octave", f"number classes in a MAT-file ({error})")
        self._figures = FigureRecorder(self.writer, job["pictures"])
        self._figures.install()
        self._output_files = OutputFileRecorder(self.writer, self._workspace)
        self._plots = PlotReplayer()
        self._pending_text = b""
        self._pending_plots: list[list[Any]] = []
        self._output_size = self._drawn_count = 0
        self._draws: defaultdict[tuple[Any, ...], list[Any]] = defaultdict(list)
        self._features: set[str] = set()
        self._files_run: set[str] = set()
        self._is_seeded = self._shows_complex = False
        warnings.simplefilter("ignore")

    def load_program(self) -> OctaveProgram | None:
        """Return the instrumented program, or None after recording why it cannot run."""
        if not find_octave():
            self.writer.write_environment_issue("octave_missing")
            self._write_error("OctaveMissing", "GNU Octave is not installed.")
            return None
        try:
            program = OctaveProgram(self._job, self._workspace)
        except Exception as error:
            self.report_feature(f"a source file that cannot be read ({type(error).__name__})")
            self._write_error("UnreadableSource", "The code cannot be read.")
            return None
        for file, source in program.sources.items():
            self.writer.write_source(file, source)
        if (manifest := self._workspace / STALE_MANIFEST).exists():
            code = "".join(program.sources.values()).lower()
            for path in json.loads(manifest.read_bytes()):
                if Path(path).stem.lower() in code:
                    self.writer.write_environment_issue("data_copy", path)
        return program

    def report_feature(self, feature: str, location: Location | None = None) -> None:
        """Record, once, that the program uses `feature`, in which Octave may differ from MATLAB."""
        if feature not in self._features:
            self._features.add(feature)
            self.writer.write_environment_issue("octave", feature, location)

    def _report_differences(self, program: OctaveProgram, file: str) -> None:
        """Report the constructs of `file` that may differ in Octave. Call it when `file` runs."""
        if file not in self._files_run:
            self._files_run.add(file)
            for feature, line in program.instrumentation.differences.get(file, ()):
                self.report_feature(feature, (file, line))

    def run_command(self, program: OctaveProgram, command: str, cpu_seconds: float = 0) -> list[Any]:
        """Record the run of the Octave statement `command`, and return the results that it sends."""
        results = []
        self._features.clear()
        self._files_run.clear()
        with contextlib.closing(program.run_command(str(find_octave()), command, cpu_seconds)) as events:
            try:
                for kind, *fields in events:
                    if kind == "result":
                        results.append(squeeze_vectors(fields[0]))
                    else:
                        self._handle_event(program, kind, fields)
                    if self._output_size > self._job["output_bytes"]:
                        self.writer.write_record(records.LimitRecord(*self.writer.location, "output"))
                        self.writer.write_incomplete()
                        break
            except ValueError, TypeError, LookupError:
                self.report_feature("output that the recorder cannot read")
                self._write_error("OctaveError", "The recording stopped.")
        self._flush_output()
        return results

    def _handle_event(self, program: OctaveProgram, kind: str, fields: list[Any]) -> None:
        if kind in ("value", "mark", "draw"):
            site = program.instrumentation.sites[fields[0] - 1]
            self.writer.location = site.file, site.line
            self._report_differences(program, site.file)
        event: list[Any] = [kind, *fields]
        match event:
            case "text", text:
                self._pending_text += text
                self._output_size += len(text)
            case "mark", _:
                self._flush_output()
                self._shows_complex = False
            case "value", index, value:
                self._flush_output()
                self._shows_complex |= "shown" in site.roles and _has_imaginary_part(value)
                origin = site.expression and records.ExpressionRecord(index, *site.expression)
                for role in site.roles:
                    callee = origin.callee if origin else ""
                    source = site.file, site.line, role, "" if role == "returned" else site.name, callee
                    self.writer.write_value(source, squeeze_vectors(value), origin)
            case "draw", _, family, parameters, values if self._drawn_count < _MAX_DRAWN_VALUES:
                values = np.asarray(squeeze_vectors(values))
                self._drawn_count += values.size
                key = site.file, site.line, family, *parameters.ravel().tolist(), values.shape, fields[0]
                self._draws[key].append(values)
            case "graphics", *_:
                self._pending_plots.append(fields)
            case ("seeded",) if not self._is_seeded:
                self._is_seeded = True
                self.writer.write_seeded()
            case "issue", "octave", feature:
                self.report_feature(feature, (self._job["program"], 0))
            case "issue", issue_kind, detail:
                self.writer.write_environment_issue(issue_kind, detail)
            case "error", identifier, message, frames:
                self._record_error(program, identifier, message, frames)
            case "exit", status if status:
                self.report_feature(f"Octave ended with status {status}")
                self._write_error("OctaveError", "Octave stopped early.")

    def _flush_output(self) -> None:
        """Record the text and the plots since the last event with a line, at the current line."""
        if self._pending_text:
            text = self.writer.strip_scratch_directory(self._pending_text.decode(errors="replace"))
            if self._shows_complex and not _IMAGINARY_NUMBER.search(text):
                # The printed number is not the program's value, so it is no evidence.
                self.report_feature("a complex number that is printed without its imaginary part")
                self.writer.write_remark(text)
            else:
                self.writer.write_record(records.PrintRecord(*self.writer.location, text))
            self._pending_text = b""
        for name, arguments, directory in self._pending_plots:
            try:
                self._plots.replay_call(name, arguments, Path(directory))
            except Exception as error:
                self.report_feature(f"this form of {name} ({error})")
        self._pending_plots.clear()

    def _record_error(self, program: OctaveProgram, identifier: str, message: str, frames: list[Any]) -> None:
        code_directory = program.directory / "code"
        locations = [
            (program.files_by_function[Path(path).stem], int(line.item()))
            if Path(path).parent == code_directory
            else None
            for path, line in frames
        ]
        self.writer.location = next(filter(None, locations), self.writer.location)
        for file, _ in filter(None, locations):
            self._report_differences(program, file)
        message = " ".join(message.replace(f"{code_directory}/", "").split())
        class_name = _PORTABLE_ERRORS.get(identifier)
        undefined = _UNDEFINED_NAME.match(message)
        # After an error in a notebook, its author could still run the later cells.
        sources = (program.sources[file] for file in self._files_run)
        is_ambiguous = self._job["is_notebook"] or any(map(_SHAPE_DIFFERENCES.search, sources))
        if is_ambiguous or not (class_name and any(locations[:1])):
            self.report_feature(undefined[1] if undefined else message)
        self._write_error(class_name or "OctaveError", message)

    def _write_error(self, class_name: str, message: str) -> None:
        message = self.writer.format_message(message)
        self.writer.write_record(
            records.ErrorRecord(*self.writer.location, class_name, message, "", class_name)
        )

    def record_final_state(self) -> None:
        """Record the random draws, the open figures, and the written files."""
        for (file, line, family, first, second, shape, _), values in self._draws.items():
            if math.prod(shape) and family != "permutation":
                content = np.array(values, dtype=float).tobytes()
                self.writer.write_record(
                    records.DrawsRecord(file, line, family, first, second, shape, content)
                )
        if self._draws and self._is_seeded:
            self.report_feature("seeded random numbers, which differ from MATLAB's")
        self._figures.record_open_figures(close=False)
        self._output_files.record_new_files()
