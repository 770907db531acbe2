"""Reduces megabytes of printed lines to the ones that can hold a result."""

from collections import defaultdict

from autograder.guest.truncation import (
    DIGIT_PATTERN,
    MAX_LOCATION_LENGTH,
    MIN_PRINT_LENGTH,
    RETAINED_PRINT_COUNT,
    shorten_text,
)
from autograder.trace.printed import PrintedLine, exceeds_number_limit

MAX_LINES = 200_000


def exceeds_limits(lines: list[PrintedLine]) -> bool:
    """Return whether `lines` has more lines or more numbers than a run may keep."""
    return len(lines) > MAX_LINES or exceeds_number_limit(lines)


def condense_lines(lines: list[PrintedLine]) -> tuple[list[PrintedLine], bool]:
    """Drop the middle of the output of each source line that printed over `MAX_LOCATION_LENGTH` characters.

    Return the remaining `lines`, and whether any dropped text holds a digit.
    """
    indices_by_location = defaultdict(list)
    for index, line in enumerate(lines):
        indices_by_location[line.file, line.line].append(index)
    retained = dict(enumerate(lines))
    dropped_texts = []
    for indices in indices_by_location.values():
        if sum(max(len(lines[index].text) + 1, MIN_PRINT_LENGTH) for index in indices) <= MAX_LOCATION_LENGTH:
            continue
        dropped_texts += [retained.pop(i).text for i in indices[RETAINED_PRINT_COUNT:-RETAINED_PRINT_COUNT]]
        for index in retained.keys() & indices:
            text, middle = shorten_text(lines[index].text)
            retained[index] = lines[index]._replace(text=text)
            dropped_texts.append(middle)
    lines = list(retained.values())
    if exceeds_limits(lines):
        del lines[MAX_LINES // 2 : -MAX_LINES // 2]
        return lines, True
    return lines, any(map(DIGIT_PATTERN.search, dropped_texts))
