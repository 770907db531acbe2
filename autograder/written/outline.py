"""Parses a document into statements, each with its location and the text that precedes it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from autograder.guest.pdf.protocol import BOX_PLACEHOLDER, UNKNOWN_GLYPH
from autograder.written.document import ExtractedPdf
from autograder.written.headings import apply_heading
from autograder.written.layout import linearize_box
from autograder.written.statements import (
    RELATION,
    Statement,
    StatementLocation,
    normalize_operators,
    parse_statements,
    split_members,
)

_MAX_PRECEDING_LENGTH = 600  # characters
_FRAGMENT_REASON = "is only one part of an expression"
_RETRACTED = re.compile(r"(?i)\b(?:wrong|incorrect|mistake|maybe|perhaps|ignore)")
_CODE = re.compile(r"\bimport |\bprint ?\(|\bnp\.[a-z]|>>|\bdef |\bfor \w+ in ")
_SENTENCES = re.compile(r"\d\.\s+[A-Z][a-z]+,?\s[a-z]{2}")
_EXPRESSION_CONTINUATION = re.compile(
    r" ?(?:[-+*/^] ?(?:[{\d(]|\w[_^])|\d|[^\W\d](?:[_^]\{[^{}]*\})+(?![=≈_^]))"
)
_MAX_BOX_WORDS = 30  # A box with more words holds a derivation.
_UNFINISHED = re.compile(r"\b(?:parts?|in|from|of|and|by|see|to|as|with|using)$")
_PROSE = re.compile(r"(?<![\w{])[A-Za-z][a-z]+(?![\w(\[#=≈]|$)|[,:;⇒<>≤≥≠\n]|\.(?!\d)|\d (?=[^\W\d])")


def parse_boxed_statements(path: str, document: ExtractedPdf) -> list[Statement]:
    """Return the statements in the boxes of `document`, in reading order. `path` is its source."""
    statements: list[Statement] = []
    preceding_text, heading_count = "", 0
    for location, line, boxes in _iter_lines(path, document):
        if location.heading_count != heading_count:
            preceding_text, heading_count = "", location.heading_count
        first, *following_texts = line.split(BOX_PLACEHOLDER)
        preceding_text = (preceding_text + "\n" + first)[-_MAX_PRECEDING_LENGTH:]
        for (text, clean), following_text in zip(boxes, following_texts, strict=True):
            statements += _parse_box(text, clean, location, preceding_text, following_text)
            preceding_text = following_text[-_MAX_PRECEDING_LENGTH:]
    return statements


def parse_unboxed_statements(path: str, document: ExtractedPdf) -> Iterator[Statement]:
    """Yield the equations in the body text of `document`, last first, as suggestions for a TA."""
    lines = [
        (p, line)
        for p, line, _ in _iter_lines(path, document)
        if len(line) < 300 and re.search(RELATION, line)
    ]
    for location, line in reversed(lines[:300]):
        for statement in reversed(parse_statements(line)):
            yield replace(statement, location=location, review_reason="is not in a box")


def _iter_lines(
    path: str, document: ExtractedPdf
) -> Iterator[tuple[StatementLocation, str, list[tuple[str, bool]]]]:
    """Yield each line's location, its text without the part letter, and `(text, clean)` for its boxes."""
    location, previous = StatementLocation(path), ""
    boxes = _iter_boxes(document)
    for page_number, page in enumerate(document.pages, 1):
        location = replace(location, page=page_number)
        for line in page.text.split("\n"):
            line_boxes = list(islice(boxes, line.count(BOX_PLACEHOLDER)))
            if line == BOX_PLACEHOLDER:
                location, _ = apply_heading(location, line_boxes[0][0])  # It may be a framed heading.
            elif not _UNFINISHED.search(previous[-10:]):
                location, line = apply_heading(location, line)
            previous = line
            yield location, normalize_operators(line), line_boxes


def _iter_boxes(document: ExtractedPdf) -> Iterator[tuple[str, bool]]:
    """Yield `(text, clean)` for each box. `1,234` is a decimal if boxes have `0,25` and no decimal point."""
    boxes = [(linearize_box(box), box.clean) for page in document.pages for box in page.boxes]
    all_text = "\n".join(text for text, _ in boxes)
    uses_decimal_commas = re.search(r"(?<!\d)0,\d\d", all_text) and not re.search(r"\d\.\d", all_text)
    for text, clean in boxes:
        yield (
            re.sub(r"(?<![\d,])(\d+),(\d{3})(?!,?\d)", r"\1.\2", text) if uses_decimal_commas else text,
            clean,
        )


def _parse_box(
    text: str, clean: bool, location: StatementLocation, preceding_text: str, following_text: str
) -> Iterator[Statement]:
    before = re.sub(r"\s*\(\d+\)\s*(?=[=≈]|$)", "", preceding_text).rstrip(" ")  # without equation numbers
    for block in re.split(r"(?:^|(?<=\s))(?=\([a-h]\)\s)", text):
        if letter := re.match(r"\(([a-h])\)\s", block):
            location, block = replace(location, part=letter[1]), block[letter.end() :]
        if _CODE.search(block) or len(re.findall("[A-Za-z]{2,}", block)) > _MAX_BOX_WORDS:
            continue
        review_reason = _get_review_reason(block, clean, following_text)
        if before and (relation := re.match(RELATION, normalize_operators(block))):
            before += relation[0]  # The box begins in mid-chain.
        statements = parse_statements(block)
        for statement in statements:
            statement = replace(
                statement,
                location=location,
                preceding_text=preceding_text,
                review_reason=review_reason,
                in_prose=bool(_SENTENCES.search(block)),
            )
            if len(statements) > 1 and not (statement.labels or statement.phrase):
                statement = replace(
                    statement, review_reason=review_reason or "shares its box with other text"
                )
            yield _attach_preceding_text(statement, before) if before else statement
            preceding_text = before = ""


def _get_review_reason(text: str, clean: bool, following_text: str) -> str:
    """Return why a box with `text` needs review, or "". One unparsed symbol invalidates the box."""
    if not clean:
        return "has hidden text, or marks that are not text, in its box"
    if _RETRACTED.search(text):
        return "is called into question in its own box"
    if UNKNOWN_GLYPH in text or sum(map(text.count, "([")) != sum(map(text.count, ")]")):
        return "has symbols or a layout in its box that cannot be read"
    return _FRAGMENT_REASON if _EXPRESSION_CONTINUATION.match(following_text) else ""


def _attach_preceding_text(statement: Statement, before: str) -> Statement:
    """Return a box's first `statement`, extended with the members or the phrase in `before`."""
    if re.search(rf"{RELATION}\s*$", before):
        if before.rstrip().endswith("≈") and len(statement.members) == 1:
            statement = replace(statement, members=("≈" + statement.members[0],))
        chain = normalize_operators(before)[:-1]
        breaks = [match.end() for match in _PROSE.finditer(_mask_brackets(chain))]
        return replace(statement, outer_members=split_members(chain[max(breaks, default=0) :]))
    if statement.labels or statement.phrase:
        return statement
    if re.search(r"[-+*/√±\d}]$|[\d)]\($", before):
        return replace(statement, review_reason=statement.review_reason or _FRAGMENT_REASON)
    sentence = re.split(r"[.?] |[.?]\n", before)[-1].strip()
    announcement = re.fullmatch(r"(.*?)\s*(?:\b(?:is|are|equals)\b[\sa-z]{0,15}:?|:)", sentence, re.DOTALL)
    return replace(statement, phrase=announcement[1]) if announcement else statement


def _mask_brackets(chain: str) -> str:
    """Replace short bracketed spans of `chain` with `#`, so that their commas and words do not end it."""
    return re.sub(r"\([^()\n]{0,40}\)|\{[^{}\n]{0,40}\}", lambda match: "#" * len(match[0]), chain)
