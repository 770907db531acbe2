"""Finds where an item's problem starts in a student's document."""

import re
from collections.abc import Iterable

from autograder.model.report import ItemResult
from autograder.written.headings import apply_heading
from autograder.written.statements import StatementLocation

_NUMBERED_ID = re.compile(
    r"(?i)(?:q|p|ex|problem|question|exercise|task)?_?(\d{1,2})(?:[._-]?([a-h]))?(?![a-z\d])"
)


def get_problem(item: ItemResult) -> tuple[int | None, str | None]:
    """Return the problem and part of `item` from the rubric, or from an id such as `q2.proof` or `3b`."""
    match = _NUMBERED_ID.match(item.id)
    number, letter = (int(match[1]), match[2] and match[2].lower()) if match else (None, None)
    return item.staff.problem or number, item.staff.part or letter


def find_section(sections: Iterable[str], problem: int | None, part: str | None) -> int | None:
    """Return the index of the text in `sections` where `part` of `problem` starts, or else `problem`."""
    location, problem_index, unnumbered_index = StatementLocation(""), None, None
    for index, text in enumerate(sections):
        for line in text.split("\n"):
            location, _ = apply_heading(location, line.lstrip("#*_ ").replace("*", "")[:200])
            is_in_part = part is not None and location.part == part
            if problem is not None and (location.problem or location.section) == problem:
                if is_in_part:
                    return index
                problem_index = index if problem_index is None else problem_index
            elif is_in_part and location.problem is None and unnumbered_index is None:
                unnumbered_index = index
    return unnumbered_index if problem_index is None else problem_index
