"""Resolves an answer from boxes that no symbol or phrase assigns to the item, by their location."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from autograder.written.answer import WrittenAnswer
from autograder.written.candidates import AnswerCandidate, CandidateRole
from autograder.written.equations import parse_equation
from autograder.written.resolve import resolve_answer
from autograder.written.spec import WrittenAnswerSpec
from autograder.written.values import UnreadableAnswerError


def resolve_likely_answer(
    candidates: list[AnswerCandidate],
    spec: WrittenAnswerSpec,
    shape: tuple[int, ...],
    referenced_answer: WrittenAnswer | None,
) -> WrittenAnswer | None:
    """Return the answer, with `is_likely` set, that results if all likely `candidates` are primary."""
    answer = resolve_answer(
        list(_promote_candidates(candidates, spec, shape, referenced_answer)), spec, shape, referenced_answer
    )
    if answer is None or not answer.is_certain:
        return None
    review_reason = f'The answer "{answer.text[:80]}" may belong to something else.'
    return replace(answer, is_certain=False, is_likely=True, review_reason=review_reason)


def _promote_candidates(
    candidates: list[AnswerCandidate],
    spec: WrittenAnswerSpec,
    shape: tuple[int, ...],
    referenced_answer: WrittenAnswer | None,
) -> Iterator[AnswerCandidate]:
    """Yield `candidates`, making the likely ones primary and numbering list entries in order."""
    shapes = [_get_shape(candidate, spec, referenced_answer) for candidate in candidates]
    # Beside a full set of entries, what looks like the whole list is an entry of another answer.
    accepts_full_list = shapes.count(shape[1:]) != shape[0] if shape else True
    numbers = count(1)
    for candidate, candidate_shape in zip(candidates, shapes, strict=True):
        if shape and candidate_shape == shape[1:]:
            yield AnswerCandidate(
                candidate.statement, CandidateRole.PRIMARY, candidate.number or next(numbers)
            )
        elif candidate.is_likely and (not shape or (candidate_shape == shape and accepts_full_list)):
            yield AnswerCandidate(candidate.statement, CandidateRole.PRIMARY)
        else:
            yield candidate


def _get_shape(
    candidate: AnswerCandidate, spec: WrittenAnswerSpec, referenced_answer: WrittenAnswer | None
) -> tuple[int, ...] | None:
    if candidate.is_likely or candidate.role is CandidateRole.PRIMARY:
        with suppress(UnreadableAnswerError):
            value = parse_equation(candidate.statement, spec, referenced_answer)
            return value.numbers.shape if value else None
    return None
