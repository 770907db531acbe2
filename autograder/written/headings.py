"""Parses headings to track the problem and the part that each line belongs to."""

import re
from dataclasses import replace

from autograder.written.statements import StatementLocation

_PROBLEM = r"(?i:problem|prob\.|question|exercise|ex\.|task|q) ?#?(\d{1,2})(?!\d)"
_TITLE = re.compile(rf"(?:^\[?|[-:,|/\u2013\u2014\d] |Solutions? (?:to|for) ){_PROBLEM}(?! [a-z]{{2}})")
_BULLET = re.compile(r"[^\w(\[=≈\ufffc]{1,4} ")
_PART = re.compile(
    rf"(?:(?:Solution|Answer|Ans|[Aa]d|Re)[.:]? (?:to |for )?)?(?:\d+(?:\.\d+)* |\d+(?:\.\d+)+\. )?"
    rf"(?:(?:{_PROBLEM}|(\d{{1,2}}))[-.:,]? ?)?"
    r"(?:(?i:part|question|item) ?\(?([a-hA-H])\b\)?(?! [a-z]{2})|[(\[]([a-hA-H])[)\]]"
    r"|([a-h]|[A-H](?=\)))[.):](?=[ :]|$)|(?<=\d)([a-h])(?=:|$| [A-Z]))"
)
_ANOTHER_PART = re.compile(r" ?(?:and|&|,|-) ?\(?[a-h][.)]")
_STEP = re.compile(
    r"(?:Part |[\dI]+\.(?=\d\.? [A-Z])|(?=\w+[.)] )|(?=\([ivx]+\)|\(\d\) [A-Za-z]{2}))"
    r"\(?([1-8]|[A-H](?=\.)|(?ai:vi{0,3}|iv|i{1,3}))\b"
)
_NUMERALS = ("12345678", "abcdefgh", ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii"))
_LETTERS = {mark: letter for marks in _NUMERALS for mark, letter in zip(marks, "abcdefgh", strict=True)}
_SECTION = re.compile(r"(\d{1,2})(?:\.\d+)*[.)]? \(?[A-Z][A-Za-z]{2}")
_SUMMARY = re.compile(
    r"(?i)[\d. ]*(?:(?:in )?summary|to summari[sz]e|conclusions?|appendix|final (?:answer|result)s)\b"
)


def apply_heading(location: StatementLocation, line: str) -> tuple[StatementLocation, str]:
    """Return `location` updated by any heading in `line`, and `line` without its part letter."""
    bullet = _BULLET.match(line)
    heading = line[bullet.end() :] if bullet else line
    prefix = heading[:100]
    title = _TITLE.search(prefix)
    if title and int(title[1]) != location.problem:
        location = replace(
            location, problem=int(title[1]), part=None, step=None, heading_count=location.heading_count + 1
        )
    if step := _STEP.match(prefix):
        location = replace(location, step=_LETTERS[step[1].lower()])
    if part := _PART.match(prefix):
        letter, rest = next(filter(None, part.groups()[2:])).lower(), heading[part.end() :]
        if letter > (location.part or "") or not re.match(r",| [a-z]{2}", rest):
            if letter == "a" and location.part not in (None, "a"):
                location = replace(
                    location, problem=None
                )  # another problem, under a title that was not understood
            section = int(part[2]) if part[2] else location.section
            letter_or_none = None if _ANOTHER_PART.match(rest) else letter
            return replace(
                location, part=letter_or_none, section=section, heading_count=location.heading_count + 1
            ), rest
    elif _SUMMARY.match(prefix):
        location = replace(location, part=None, step=None, heading_count=location.heading_count + 1)
    elif numbered := _SECTION.match(prefix):
        location = replace(location, section=int(numbered[1]))
    return location, line
