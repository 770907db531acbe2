"""Combines an item's candidates into one answer, which is certain only if none contradicts it."""

import re
from dataclasses import dataclass, replace

from autograder.written.answer import WrittenAnswer
from autograder.written.candidates import AnswerCandidate, CandidateRole
from autograder.written.equations import parse_equation
from autograder.written.spec import WrittenAnswerSpec
from autograder.written.statements import Statement
from autograder.written.values import ParsedValue, UnreadableAnswerError, stack_values

_MAX_TEXT_LENGTH = 400  # characters of the student's text
_BY_ROWS = re.compile(r"(?i)\b(?:rows|(?:per|each) row|row-?wise)\b(?![^.]*\bcolumn)")
_NESTED = re.compile(r"[\[(] ?[\[(]")


@dataclass(frozen=True)
class _ParsedCandidate:
    candidate: AnswerCandidate
    value: ParsedValue
    entry_index: int | None
    """Its index in the list, or None if it is the complete answer."""


def resolve_answer(
    candidates: list[AnswerCandidate],
    spec: WrittenAnswerSpec,
    shape: tuple[int, ...],
    referenced_answer: WrittenAnswer | None,
) -> WrittenAnswer | None:
    """Return the answer of `shape` that `candidates` give, or None if none has a value or an error.

    `referenced_answer` is the answer whose elements `spec.element` lets a candidate name.
    """
    parsed_candidates: list[_ParsedCandidate] = []
    errors: list[tuple[Statement, str]] = []
    for candidate in candidates:
        error = candidate.statement.review_reason
        try:
            value = parse_equation(candidate.statement, spec, referenced_answer)
            if value is None:
                continue
            parsed_candidates.append(_ParsedCandidate(candidate, *_fit_to_shape(value, candidate, shape)))
        except UnreadableAnswerError as parse_error:
            error = error or str(parse_error)
        if error and candidate.role is CandidateRole.PRIMARY:
            errors.append((candidate.statement, error))

    primary = [parsed for parsed in parsed_candidates if parsed.candidate.role is CandidateRole.PRIMARY]
    secondary = [parsed for parsed in parsed_candidates if parsed.candidate.role is CandidateRole.SECONDARY]
    decisive = _select_complete_answer(primary, shape)
    selected = (
        decisive
        or _select_complete_answer(primary + secondary, shape)
        or _select_complete_answer(parsed_candidates, shape)
    )
    answer = _build_answer(selected) if selected else None
    if errors:
        statement, error = errors[0]
        return _mark_for_review(
            answer or _describe_statements([statement]), f"The answer {_quote_statement(statement)} {error}."
        )
    if answer is None:
        partial = (
            _describe_statements([parsed.candidate.statement for parsed in primary]) if primary else None
        )
        return partial and _mark_for_review(
            partial, f"Fewer than the {shape[0]} numbered answers were found."
        )
    if not decisive:
        review_reason = selected[0].candidate.statement.review_reason or "may belong to something else"
        return _mark_for_review(
            answer, f"The answer {_quote_statement(selected[0].candidate.statement)} {review_reason}."
        )
    for parsed in primary + secondary:
        if not _is_consistent(_combine_values(decisive), parsed):
            first = next(
                (d for d in decisive if d.entry_index == parsed.entry_index), decisive[0]
            ).candidate.statement
            second = parsed.candidate.statement
            sources = " and ".join(dict.fromkeys((first.location.source, second.location.source)))
            return _mark_for_review(
                answer,
                f"{_quote_statement(first)} and {_quote_statement(second)} disagree, in {sources}.",
            )
    return replace(answer, is_certain=True)


def _fit_to_shape(
    value: ParsedValue, candidate: AnswerCandidate, shape: tuple[int, ...]
) -> tuple[ParsedValue, int | None]:
    """Return `value` as a complete answer of `shape` with None, or as one entry with its index."""
    if len(shape) == 1 and value.numbers.shape == shape * 2 and value.is_diagonal():
        return ParsedValue(value.numbers.diagonal(), value.rounding_error.diagonal(), value.is_integer), None
    number, statement = candidate.number, candidate.statement
    forms = [value.transpose(), value] if value.is_matrix else [value]  # Vectors are commonly columns.
    for form in (
        reversed(forms) if _BY_ROWS.search(f"{statement.preceding_text[-150:]} {statement.text}") else forms
    ):
        if form.numbers.shape == shape:
            return form, None
    if shape and value.numbers.shape == shape[1:]:
        if number is None or not 1 <= number <= shape[0]:
            raise UnreadableAnswerError(f"is one of {shape[0]}, but is not numbered from 1 to {shape[0]}")
        return value, number - 1
    expected_shape = " by ".join(map(str, shape)) + " numbers" if shape else "one number"
    comma_hint = (
        "; write a decimal with a point, and no thousands separator" if value.numbers.size == 2 else ""
    )
    raise UnreadableAnswerError(f"is not {expected_shape}{comma_hint if not shape else ''}")


def _select_complete_answer(
    parsed_candidates: list[_ParsedCandidate], shape: tuple[int, ...]
) -> list[_ParsedCandidate]:
    """Return all numbered entries or else one complete answer: the first of the most precise."""
    most_precise: dict[int | None, _ParsedCandidate] = {}
    for parsed in sorted(parsed_candidates, key=lambda parsed: float(parsed.value.rounding_error.sum())):
        most_precise.setdefault(parsed.entry_index, parsed)
    if shape and all(entry_index in most_precise for entry_index in range(shape[0])):
        return [most_precise[entry_index] for entry_index in range(shape[0])]
    return [most_precise[None]] if None in most_precise else []


def _combine_values(selected: list[_ParsedCandidate]) -> ParsedValue:
    return (
        selected[0].value
        if selected[0].entry_index is None
        else stack_values([parsed.value for parsed in selected])
    )


def _is_consistent(answer: ParsedValue, parsed: _ParsedCandidate) -> bool:
    forms = (answer, answer.transpose()) if answer.is_matrix or parsed.value.is_matrix else (answer,)
    return any(
        parsed.value.is_consistent_with(
            form if parsed.entry_index is None else form.get_entry(parsed.entry_index)
        )
        for form in forms
    )


def _build_answer(selected: list[_ParsedCandidate]) -> WrittenAnswer:
    value, statement = _combine_values(selected), selected[0].candidate.statement
    square = value.is_matrix and value.numbers.shape == value.numbers.T.shape
    return replace(
        _describe_statements([parsed.candidate.statement for parsed in selected]),
        values=value.numbers,
        precision=value.rounding_error,
        transposable=square,
        oriented=square and statement.location.page is not None and not _NESTED.search(statement.members[-1]),
        numbered=selected[0].entry_index is not None,
        whole=value.is_integer,
    )


def _describe_statements(statements: list[Statement]) -> WrittenAnswer:
    text = "; ".join(_replace_unprintable(statement.text) for statement in statements)[:_MAX_TEXT_LENGTH]
    return WrittenAnswer(text=text, source=statements[0].location.source, page=statements[0].location.page)


def _replace_unprintable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _quote_statement(statement: Statement) -> str:
    return f'"{_replace_unprintable(statement.text[:80])}"'


def _mark_for_review(answer: WrittenAnswer, review_reason: str) -> WrittenAnswer:
    return replace(answer, review_reason=review_reason)
