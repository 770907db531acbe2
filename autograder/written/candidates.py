"""Selects the statements that may answer an item, and assigns each a role."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum

from autograder.written.names import contains_phrase, match_symbol
from autograder.written.spec import WrittenAnswerSpec
from autograder.written.statements import Statement


class CandidateRole(Enum):
    PRIMARY = "is the item's answer"
    SECONDARY = "may be the item's answer: it decides nothing, but must not contradict"
    SUGGESTION = "is probably something else, and is only offered to the TA"


@dataclass(frozen=True)
class AnswerCandidate:
    statement: Statement
    role: CandidateRole
    number: int | None = None
    """The list entry that it gives, from 1, if its symbol has a numeric subscript."""
    is_likely: bool = False
    """True if it is located where the answer is expected and matches no sibling item better."""


def find_candidates(
    spec: WrittenAnswerSpec, sibling_specs: list[WrittenAnswerSpec], statements: Iterable[Statement]
) -> Iterator[AnswerCandidate]:
    """Yield a candidate for each of `statements` that may answer the item of `spec`.

    `sibling_specs` describe the other items in the same problem of the same document.
    """
    # The `heading_count` under which this item was the last one announced, and the last one mentioned.
    announced_heading = mentioned_heading = None
    for statement in statements:
        location = statement.location
        if spec.problem is not None and location.problem not in (None, spec.problem):
            continue
        names_item = _names_item(spec, statement)
        names_sibling = any(_names_item(sibling, statement) for sibling in sibling_specs)
        if names_item or names_sibling:
            announced_heading = location.heading_count if names_item else None
        if names_item or contains_phrase(statement.preceding_text, spec.words):
            mentioned_heading = location.heading_count
        elif names_sibling or any(
            contains_phrase(statement.preceding_text, sibling.words) for sibling in sibling_specs
        ):
            mentioned_heading = None
        if contains_phrase(_get_title(statement), spec.ignore):
            continue
        is_mentioned = mentioned_heading == location.heading_count
        in_other_part = spec.part is not None and location.part not in (None, spec.part)
        subscript = _match_item_symbol(spec, sibling_specs, statement)
        if subscript is not None:
            # In `total = c_2 = 5`, the chain is about the total.
            is_incidental = in_other_part or (
                not location.part
                and len(statement.labels) > 1
                and _belongs_to_sibling(spec, sibling_specs, statement)
            )
            role = CandidateRole.SECONDARY if is_incidental or statement.in_prose else CandidateRole.PRIMARY
            yield AnswerCandidate(statement, role, parse_entry_number(subscript), is_likely=not is_incidental)
            continue
        if in_other_part and not names_item:
            continue
        if in_other_part or (spec.symbols and statement.labels and not _ends_in_words(spec, statement)):
            role = CandidateRole.SUGGESTION
        elif statement.review_reason and not statement.labels:
            role = CandidateRole.SUGGESTION  # a figure's frame, or a box within a formula
        elif location.part is not None and spec.part is not None:
            role = _get_role_in_part(spec, sibling_specs, statement, names_item, names_sibling, is_mentioned)
        elif names_item and not names_sibling and (_title_names_item(spec, statement) or not spec.symbols):
            role = CandidateRole.PRIMARY
        elif announced_heading == location.heading_count:
            role = CandidateRole.SECONDARY
        else:
            role = CandidateRole.SUGGESTION
        part = location.part or location.step
        is_nearby = part == spec.part if part and spec.part else is_mentioned
        # Items without symbols are too similar to assign by location.
        likely = is_nearby and bool(spec.symbols) and not _belongs_to_sibling(spec, sibling_specs, statement)
        if role is CandidateRole.PRIMARY and statement.in_prose:
            role, likely = CandidateRole.SECONDARY, True
        yield AnswerCandidate(statement, role, is_likely=likely)


def parse_entry_number(subscript: str) -> int | None:
    """Return the list entry that `subscript` numbers, or None unless it has one to three digits."""
    return int(subscript) if re.fullmatch("[0-9]{1,3}", subscript) else None


def _get_title(statement: Statement) -> str:
    """Return the phrase and first label of `statement`, plus its function name if it is like `f(1, 2)`."""
    formula = re.search(r"[^\W\d_]{2,} ?\(", statement.members[-1])
    return " ".join((statement.phrase, *statement.labels[:1], formula[0] if formula else ""))


def _title_names_item(spec: WrittenAnswerSpec, statement: Statement) -> bool:
    return contains_phrase(_get_title(statement), spec.words)


def _ends_in_words(spec: WrittenAnswerSpec, statement: Statement) -> bool:
    """Return True if the first label is prose that ends in one of `spec.words`: "Total cost = 3"."""
    words = [word.strip("()") for word in statement.labels[0].split()]
    return all(re.fullmatch("[A-Za-z-]{2,}", word) for word in words) and contains_phrase(
        words[-1], spec.words
    )


def _names_item(spec: WrittenAnswerSpec, statement: Statement) -> bool:
    """Return True if `spec.words` occur in the title of `statement` or, if allowed, the text before it."""
    title = _get_title(statement)
    texts = [title] if spec.symbols and title.strip() else [title, f"{statement.preceding_text} {title}"]
    return any(contains_phrase(text, spec.words) and not contains_phrase(text, spec.unless) for text in texts)


def _match_item_symbol(
    spec: WrittenAnswerSpec, sibling_specs: list[WrittenAnswerSpec], statement: Statement
) -> str | None:
    """Return the subscript of the symbol of `spec` that labels `statement`, or None if none does."""
    symbols = spec.symbols
    if spec.element and spec.part and statement.location.part == spec.part:
        symbols += (spec.element.symbol,)
    for label in statement.labels or (statement.phrase,):
        if (word := re.fullmatch(r"([A-Za-z]+)_\{(\d+)\}", label)) and contains_phrase(word[1], spec.words):
            return word[2]  # a table's column, headed by the item's word
        subscript = match_symbol(label, symbols)
        words = re.sub(r"[_^]\{[^{}]*\}", "", label)
        if subscript is not None and not any(
            contains_phrase(words, sibling.words) for sibling in sibling_specs
        ):
            return subscript
    return None


def _get_role_in_part(
    spec: WrittenAnswerSpec,
    sibling_specs: list[WrittenAnswerSpec],
    statement: Statement,
    names_item: bool,
    names_sibling: bool,
    is_mentioned: bool,
) -> CandidateRole:
    """Return the role of a `statement` that is in the item's part but has none of its symbols."""
    location = statement.location
    if any(sibling.part == spec.part for sibling in sibling_specs):
        if not is_mentioned:
            return CandidateRole.SUGGESTION
        is_primary = names_item and not names_sibling
    elif (
        spec.symbols
        and statement.phrase
        and not contains_phrase(statement.phrase, ("answer", "result", "solution"))
    ):
        is_primary = names_item
    else:
        text = f"{statement.preceding_text} {_get_title(statement)}"
        phrase_prefixes = [phrase.partition("+")[0] for phrase in spec.words]
        is_excluded = names_sibling or (
            contains_phrase(text, spec.unless) and not contains_phrase(text, phrase_prefixes)
        )
        is_primary = names_item or (
            not is_excluded and spec.problem in (None, location.problem, location.section)
        )
    return CandidateRole.PRIMARY if is_primary else CandidateRole.SECONDARY


def _belongs_to_sibling(
    spec: WrittenAnswerSpec, sibling_specs: list[WrittenAnswerSpec], statement: Statement
) -> bool:
    """Return True if a sibling's symbol, or a phrase that ends in its word, starts `statement`."""
    element = spec.element.symbol if spec.element else None
    symbols = [symbol for sibling in sibling_specs for symbol in sibling.symbols if symbol != element]
    if statement.labels:
        return match_symbol(statement.labels[0], symbols) is not None
    return any(
        contains_phrase(statement.phrase.rpartition(" ")[2], sibling.words) for sibling in sibling_specs
    )
