"""A file that the run writes: a table of numbers, `.npy`, `.npz`, `.mat`, or an image."""

import re
from itertools import chain
from pathlib import PurePosixPath
from typing import Any, Literal

import numpy as np
from pydantic import Field

from autograder.checks.array import ArrayCheck
from autograder.checks.case import Case
from autograder.matching.data_flow import RecordedValue, make_candidate
from autograder.matching.evidence import MAX_RELATIVE_ROUNDING
from autograder.matching.resolve import NEAR_MISS, make_unexplained_verdict
from autograder.model.candidate import Candidate
from autograder.model.verdict import Verdict, doubt, get_source_details, right, wrong
from autograder.tables.decode import decode_text
from autograder.tables.numbers import AmbiguousNumbers, UnreadableNumbers, read_numbers
from autograder.trace.printed import PrintedLine, PrintedNumbers

ARRAY_SUFFIXES = (".npy", ".npz", ".mat")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg")
_END_OF_RUN = 2**62
"""The order of a file's content, which is read after all records."""
_IMAGINARY_UNIT = re.compile(r"[\d.][ij]\b")


class FileCheck(ArrayCheck):
    kind: Literal["file"]  # type: ignore[assignment]
    file: str = Field(description="A name from the rubric's `files`")
    answer: str = Field("", description="The reference function that gives the content, or an image's size")
    variable: str | None = Field(None, description="Its name in an `.npz` or `.mat` file")

    def list_files(self) -> list[str]:
        return [self.file]

    def judge(self, case: Case) -> Verdict:
        name = PurePosixPath(case.assignment.get_handout_path(self.file)).name
        if not (written := case.run.written(name)):
            return wrong(f"The program does not write {name}.")
        path, content = written
        if name.lower().endswith(ARRAY_SUFFIXES + IMAGE_SUFFIXES):
            if not (contents := self._find_recorded_arrays(case, path)):
                expected = f"`{self.variable}`" if self.variable else "its content"
                if self.variable and any(record.file == path for record in _list_saved_arrays(case)):
                    return wrong(f"{name} does not hold {expected}.", file=path)
                return doubt(f"A TA will look at {name}: {expected} could not be read.", file=path)
        elif not self.answer:
            return right(file=path) if content.strip() else wrong(f"{name} is empty.", file=path)
        elif self._has_complex_answer(case) and (table := _read_complex_numbers(path, content)):
            contents = [table]
        else:
            try:
                numbers = read_numbers(content)
            except UnreadableNumbers as error:
                unsure = isinstance(error, AmbiguousNumbers)
                cause = "" if case.assignment.has_private_data else f": {error}"  # It quotes the file.
                return (doubt if unsure else wrong)(
                    f"{name} cannot be read{cause}.", file=path, note=str(error)
                )
            contents = [Candidate(numbers.values, numbers.precision, _END_OF_RUN, path, 0, "", "printed")]
            contents += _join_parts(contents[0]) if self._has_complex_answer(case) else []
        if not self.answer:
            return right(file=path)
        question = case.build_question(self, self.keywords, self.answer)
        return self.require_data(case, question, self._compare_contents(case, name, contents))

    def _find_recorded_arrays(self, case: Case, path: str) -> list[Candidate]:
        return [
            found
            for found in _list_saved_arrays(case)
            if found.file == path and (not self.variable or found.label.endswith(f"[{self.variable}]"))
        ]

    def _has_complex_answer(self, case: Case) -> bool:
        return np.iscomplexobj(self.get_target(self.get_expected_values(case)[0][0][1]))

    def _compare_contents(self, case: Case, name: str, contents: list[Candidate]) -> Verdict:
        correct, mistakes = self.get_expected_values(case)
        query, expected = self.build_query(), self.get_target(correct[0][1])

        def list_fitting(value: Any) -> list[Candidate]:
            return list(filter(None, (_reshape_candidate(x, self.get_target(value).shape) for x in contents)))

        for reading, value in correct:
            for found in list_fitting(value):
                if query.matches_any([(reading, value)], found):
                    details = {"expected": self.get_target(value), **get_source_details(found)}
                    is_imprecise = found.precision.min() > MAX_RELATIVE_ROUNDING * np.abs(expected).max()
                    if is_imprecise and not query.accepts(value, found.values, 0 * found.precision):
                        return doubt(f"{name} has too few digits to tell.", **details)
                    untested = frozenset(m for m, x in mistakes if m and query.matches_any([(m, x)], found))
                    # An image's size is a setting, so it may stand in the program's text.
                    evidence = [] if found.channel == "image" else [found]
                    return right(reading=reading, evidence=evidence, untested=untested, **details)
        for mistake, value in mistakes:
            for found in list_fitting(value):
                if query.matches_any([(mistake, value)], found):
                    return wrong(mistake=mistake, expected=expected, **get_source_details(found))
        fitting = list_fitting(correct[0][1])
        found = (fitting or contents)[0]
        details = {"expected": expected, **get_source_details(found)}
        diagnosis = None if case.assignment.has_private_data else query.diagnose(correct[0][1], found)
        if not fitting:
            reason = f"{name} holds numbers in another shape than was asked for. {diagnosis or ''}"
            return wrong(reason.strip(), **details)
        details["note"] = self.describe_difference(expected, found.values)
        if query.matches_any(correct, found, NEAR_MISS * np.abs(expected).max()):
            return doubt("The values are close, but outside the tolerance.", **details)
        reason = f"The values in {name} are not right. {diagnosis or ''}"
        return make_unexplained_verdict(self.follows_error(case), reason.strip(), **details)


def _list_saved_arrays(case: Case) -> list[Candidate]:
    """Return what the recorder read from binary files, inside the sandbox."""
    records = chain[RecordedValue](case.run.numbers, case.run.arrays, case.run.complex_values)
    return [make_candidate(record) for record in records if record.role in ("saved", "image")]


def _read_complex_numbers(path: str, content: bytes) -> Candidate | None:
    """Return the rows of the text file `content` that hold numbers such as `1+2j`, or None without any."""
    texts = decode_text(content).splitlines()
    numbers = PrintedNumbers([PrintedLine(text, order, path, 0) for order, text in enumerate(texts)])
    if not numbers.imaginary.any():
        return None
    rows = np.array([numbers.get_line(index).order for index in range(len(numbers.values))])
    is_kept = np.isin(rows, [row for row, text in enumerate(texts) if _IMAGINARY_UNIT.search(text)])
    values, precision = (numbers.values + 1j * numbers.imaginary)[is_kept], numbers.precision[is_kept]
    row_count = len(set(rows[is_kept]))
    shape = (row_count, -1) if row_count and not len(values) % row_count else (-1,)
    return Candidate(values.reshape(shape), precision.reshape(shape), _END_OF_RUN, path, 0, "", "printed")


def _join_parts(table: Candidate) -> list[Candidate]:
    """Return `table` as complex numbers, if it has two columns for the real and the imaginary parts."""
    if table.values.shape[1] != 2:
        return []
    return [table._replace(values=table.values @ [1, 1j], precision=np.hypot(*table.precision.T))]


def _reshape_candidate(found: Candidate, shape: tuple[int, ...]) -> Candidate | None:
    """A row and a column are the same list."""
    if found.values.squeeze().shape != tuple(length for length in shape if length > 1):
        return None
    return found._replace(values=found.values.reshape(shape), precision=found.precision.reshape(shape))
