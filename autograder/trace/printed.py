"""The numbers in printed text, each with the precision that its digits give."""

import math
import re
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from autograder.trace.headings import Headings

_NUMBER = re.compile(
    r"(?P<sign>(?<![\w)\]-])[-\u2212])?(?<![\w.^])(?=\.?\d)"
    r"(?P<whole>[1-9]\d{0,2}(?:,\d{3}){1,8}(?![\d,])|\d{0,40})(?:\.(?P<fraction>\d{0,40}))?"
    r"(?:[eE](?P<exponent>[-+]?\d{1,3})"
    r"| ?(?:[*x\u00d7\u00b7]|\\times|\\cdot) ?10"
    r"(?P<power> ?(?:\^|\*\*) ?[({]?[-+]?\d{1,3}[)}]?|\u207b?[\u2070\u00b9\u00b2\u00b3\u2074-\u2079]{1,3}))?"
    r"(?:(?(fraction)/|(?:/| / ))(?P<divisor>[1-9]\d{0,8})(?![\d.]))?"
    r"(?:(?P<percent> ?%)"
    r"|(?P<imaginary> {0,20}[-+] {0,20}\d{1,40}(?:\.\d{0,40})?(?:[eE][-+]?\d{1,3})?)[ij]\b"
    r"|(?P<unit>j)\b)?",
    re.ASCII,
)
_RESULT = re.compile(r"-?\d*\.\d{3,}(e[-+]?\d+)?")
_ENDS_IN_RESULT = re.compile(r"\d\.\d+(e[-+]?\d+)?[\s\])%]*$")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
LABEL_LENGTH = 100
MAX_NUMBERS = 200_000


class PrintedLine(NamedTuple):
    text: str
    order: int
    file: str
    line: int


def exceeds_number_limit(lines: list[PrintedLine]) -> bool:
    """Return whether `lines` hold more than the `MAX_NUMBERS` numbers that `PrintedNumbers` parses."""
    if sum(len(line.text) + 1 for line in lines) <= 2 * MAX_NUMBERS:
        return False
    matches = (match for line in lines for match in _NUMBER.finditer(line.text))
    return any(islice(matches, MAX_NUMBERS, None))


class PrintedNumbers:
    """`values` has the real parts and `imaginary` the imaginary parts. `precision` is the rounding error."""

    def __init__(self, lines: list[PrintedLine]) -> None:
        self._lines = lines
        self._spans: list[tuple[int, int]] = []
        numbers: list[tuple[float, float, float]] = []
        for index, line in enumerate(lines):
            for match in _NUMBER.finditer(line.text):
                if len(numbers) == MAX_NUMBERS:
                    break
                numbers.append(_parse_number(match))
                self._spans.append((index, match.start()))
        self.values, self.imaginary, self.precision = np.array(numbers, dtype=float).reshape(-1, 3).T

    @cached_property
    def _headings(self) -> Headings:
        return Headings([line.text for line in self._lines])

    def get_line(self, index: int) -> PrintedLine:
        """Return the line that holds the number at `index`."""
        return self._lines[self._spans[index][0]]

    def get_label(self, index: int) -> str:
        """Return the row and column names of the number at `index` in a table, or else the text before it."""
        return self._get_cell_label(index) or self.get_preceding_text(index)

    def get_headed_label(self, index: int) -> str:
        """Return the label of the number at `index`, after the heading of its paragraph."""
        if label := self._get_cell_label(index):
            return label
        line_index, label = self._spans[index][0], self.get_preceding_text(index)
        heading_index = self._headings.find_heading(line_index)
        if heading_index is None or len(self._lines[line_index].text) > 2 * LABEL_LENGTH:
            return label
        return f"{self._lines[heading_index].text[: 2 * LABEL_LENGTH]} {label}"

    def get_preceding_text(self, index: int) -> str:
        """Return the text before the number at `index`, with other results replaced by `#`.

        If that text has no letters, the end of the previous line is included, unless that line ends in a
        result of another statement.
        """
        line_index, start = self._spans[index]
        line = self._lines[line_index]
        text = line.text[max(start - LABEL_LENGTH, 0) : start]
        if line_index and not any(map(str.isalpha, text)):
            previous = self._lines[line_index - 1]
            previous_text = previous.text[-LABEL_LENGTH:]
            if previous.line == line.line or not _ENDS_IN_RESULT.search(previous_text):
                text = f"{previous_text}\n{text}"
        return " ".join(_RESULT.sub("#", text).split())

    def _get_cell_label(self, index: int) -> str | None:
        return self._headings.get_cell_label(*self._spans[index])


def _parse_number(match: re.Match[str]) -> tuple[float, float, float]:
    """Return the real and the imaginary part of the number in `match`, and half a unit of its last digit."""
    sign, whole, fraction, exponent, power, divisor, percent, imaginary, unit = match.groups("")
    exponent = exponent or re.sub(r"[^-\d]", "", power.translate(_SUPERSCRIPTS))
    value = float(f"{'-' if sign else ''}{whole.replace(',', '')}.{fraction}0e{exponent or 0}")
    precision = float(f"0.5e{int(exponent or 0) - len(fraction)}")
    if imaginary:
        number = Decimal(imaginary.replace(" ", ""))
        errors = precision, float(f"0.5e{number.as_tuple().exponent}")
        # NumPy and Python print no trailing zeros, so a part without decimals is as exact as the other.
        return value, float(number), math.hypot(*(min(errors) if error == 0.5 else error for error in errors))
    if unit:
        return 0.0, value, precision
    if divisor and not fraction:
        value, precision = value / int(divisor), 0.0
    return (value / 100, 0.0, precision / 100) if percent else (value, 0.0, precision)
