"""One run of a student's program."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from autograder.guest.recorder.notebook import CELL_MARKER
from autograder.guest.records import Expression
from autograder.trace.draws import DrawStream
from autograder.trace.environment import EnvironmentIssue
from autograder.trace.printed import PrintedLine, PrintedNumbers

Array = NDArray[np.float64]

VISIBLE = 0
"""The run index of the run on the handout's own inputs. Hidden runs count from 1."""
REPEAT = -1
"""The run index of the visible run's repetition, with other streams for unseeded generators only."""

_ESCAPE = re.compile(r"\\[nt]")
_CELL = re.compile(rf"^{CELL_MARKER}(\d+)$")


class RecordedArray(NamedTuple):
    """An array that the program held. `order` is its sequence number among all records of the run."""

    array: Array
    order: int
    file: str
    line: int
    role: str
    """assigned, returned, computed, picked, argument, compared, shown, saved or image."""
    name: str
    call: str
    """The function that returned the value or, for an argument, received it."""
    expression: Expression | None = None
    """Where the value comes from, if the recorder knows."""


class RecordedScalar(NamedTuple):
    """A single number, with the same source fields as `RecordedArray`."""

    value: float
    order: int
    file: str
    line: int
    role: str
    name: str
    call: str
    expression: Expression | None = None


class Series(NamedTuple):
    kind: str
    """`points` (x, y[, z]), `ranges` (x, low, high), `arrows` (start, then end), `surface` (x, y, z),
    `contours` (x, y, level), `bins` (left, right, height) or `image` (row, column, x, y, value)."""
    label: str
    rows: Array


class PlotAxes(NamedTuple):
    """One set of axes."""

    series: list[Series]
    caption: str
    order: int
    file: str
    line: int
    named_ticks: bool
    """Whether the ticks show names in place of the plotted values."""
    texts: tuple[str, ...] = ()
    """The title, the labels of the x, y and z axes, then the entries of the legend."""


class RunError(NamedTuple):
    kind: str
    """An exception's class name, or the limit that was reached."""
    message: str
    file: str = ""
    line: int = 0
    summary: str = "Exception"
    """The nearest built-in exception class, or the limit's message. It holds no text from student code."""


class ProgramInputs(NamedTuple):
    last_order: int
    """The sequence number of the program's last record."""
    read_paths: frozenset[str] | None
    """The relative paths of the files that the program read, or None if they are unknown."""


@dataclass
class Run:
    numbers: list[RecordedScalar] = field(default_factory=list)
    arrays: list[RecordedArray] = field(default_factory=list)
    draws: list[DrawStream] = field(default_factory=list)
    """In the order of each stream's first draw."""
    complex_values: list[RecordedArray] = field(default_factory=list)
    """The numbers and arrays that have an imaginary part. They are in neither `numbers` nor `arrays`."""
    lines: list[PrintedLine] = field(default_factory=list)
    panels: list[PlotAxes] = field(default_factory=list)
    pictures: list[bytes] = field(default_factory=list)
    """The figures, each in one of the forms in `guest.figure_format`."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The files that the run wrote, by relative path."""
    programs: list[ProgramInputs] = field(default_factory=list)
    """One entry for each program that ran, in order."""
    sources: dict[str, str] = field(default_factory=dict)
    problems: list[RunError] = field(default_factory=list)
    missing_packages: list[str] = field(default_factory=list)
    mapped_paths: list[tuple[str, int]] = field(default_factory=list)
    """Lines that use a path of the author's own machine."""
    environment_issues: list[EnvironmentIssue] = field(default_factory=list)
    cells_out_of_order: bool = False
    """Whether a notebook's stored execution counts give another cell order than the document."""
    remarks: list[str] = field(default_factory=list)
    seeded: bool = False
    incomplete: bool = False
    """Whether evidence was dropped, so that a missing result does not prove missing work."""
    public_paths: frozenset[str] | None = None
    """If set, the only files that a location may name: a generated file's name could hold private data."""

    @cached_property
    def printed(self) -> PrintedNumbers:
        return PrintedNumbers(self.lines)

    @cached_property
    def source_literals(self) -> PrintedNumbers:
        """The numbers in the program's text."""
        return PrintedNumbers(
            [
                PrintedLine(_ESCAPE.sub("  ", text), 0, file, line)
                for file, source in self.sources.items()
                for line, text in enumerate(source.split("\n"), 1)
            ]
        )

    @cached_property
    def distinct_arrays(self) -> list[RecordedArray]:
        """The first record of each distinct array."""
        first_records: dict[int, RecordedArray] = {}
        for value in self.arrays:
            first_records.setdefault(id(value.array), value)
        return list(first_records.values())

    @cached_property
    def scalars(self) -> Array:
        """The values of `numbers`."""
        return np.array([number.value for number in self.numbers])

    def has_read(self, name: str) -> bool | None:
        """Return whether the run read a file called `name`, ignoring case, or None if that is unknown."""
        paths = (path for program in self.programs for path in program.read_paths or ())
        if any(path.rpartition("/")[2].lower() == name.lower() for path in paths):
            return True
        return False if self.programs and all(x.read_paths is not None for x in self.programs) else None

    def written(self, name: str) -> tuple[str, bytes] | None:
        """Return the path and content of the least nested written file called `name`, ignoring case."""
        matches = [path for path in self.files if path.rpartition("/")[2].lower() == name.lower()]
        path = min(reversed(matches), key=lambda path: path.count("/"), default=None)
        return None if path is None else (path, self.files[path])

    @property
    def disturbance(self) -> Literal["missing_package", "environment_issue", "wall_time"] | None:
        """How the grader may have caused this run to fail. Such a run never earns a deduction."""
        if self.missing_packages:
            return "missing_package"
        if self.environment_issues:
            return "environment_issue"
        return "wall_time" if any(error.kind == "wall" for error in self.problems) else None

    def format_location(self, file: str, line: int) -> str:
        """Return `line` of `file` as text for the student. In a notebook it is relative to its cell."""
        if file and self.public_paths is not None and file not in self.public_paths:
            return "a generated file"
        source = self.sources.get(file, "")
        # A `.py` file may hold an editor's cell markers. A notebook of any other name starts with one.
        is_notebook = source.startswith(f"{CELL_MARKER}1\n") and not file.lower().endswith(".py")
        previous_lines = source.split("\n")[:line] if is_notebook else []
        for distance, text in enumerate(reversed(previous_lines)):
            if cell := _CELL.match(text):
                return f"{file}, cell {cell[1]}, line {distance}"
        return f"{file}, line {line}" if line else file

    def format_error(self, error: RunError) -> str:
        """Return the location and message of `error`. The message may hold text from student code."""
        return f"{self.format_location(error.file, error.line)}: {error.message}".removeprefix(": ")


def has_fraction(values: Array) -> bool:
    """Return whether the real part of any entry of `values` is not an integer."""
    return bool((values.real % 1).any())
