"""Finds each item's answer in the student's documents and answer sheet."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from autograder.written.answer import WrittenAnswer
from autograder.written.candidates import AnswerCandidate, CandidateRole, find_candidates, parse_entry_number
from autograder.written.document import ExtractedPdf
from autograder.written.fallback_candidates import resolve_likely_answer
from autograder.written.names import match_symbol
from autograder.written.outline import parse_boxed_statements, parse_unboxed_statements
from autograder.written.resolve import resolve_answer
from autograder.written.sheet import AnswerSheet, parse_answer_sheet
from autograder.written.spec import WrittenAnswerSpec
from autograder.written.statements import StatementLocation, parse_statements


def find_answers(
    specs: Mapping[str, WrittenAnswerSpec],
    shapes: Mapping[str, tuple[int, ...]],
    documents: Mapping[str, tuple[str, ExtractedPdf]],
    sheet: tuple[str, bytes] | None,
) -> dict[str, WrittenAnswer]:
    """Return the answer for each item id in `specs`, parsed to its shape in `shapes`.

    `documents` maps the rubric's name for a file to its path and contents. `sheet` is the answer sheet's
    path and bytes. An item is omitted only if it has neither a document nor anything on the sheet.
    """
    sheet_path, answer_sheet = (
        (sheet[0], parse_answer_sheet(sheet[1], specs)) if sheet else ("", AnswerSheet())
    )
    statements_by_file = {name: parse_boxed_statements(*document) for name, document in documents.items()}
    answers: dict[str, WrittenAnswer] = {}
    # An answer that names an element of another needs that one first.
    for item_id in sorted(specs, key=lambda item_id: specs[item_id].element is not None):
        spec, shape = specs[item_id], shapes[item_id]
        sibling_specs = [
            sibling
            for sibling_id, sibling in specs.items()
            if sibling_id != item_id and (sibling.file, sibling.problem) == (spec.file, spec.problem)
        ]
        referenced_answer = answers.get(spec.element.of) if spec.element else None
        entries = answer_sheet.entries.get(item_id, [])
        sheet_candidates = [
            candidate for entry in entries for candidate in _parse_sheet_entry(entry, spec, sheet_path)
        ]
        box_candidates = list(find_candidates(spec, sibling_specs, statements_by_file.get(spec.file, [])))
        answer = resolve_answer(sheet_candidates + box_candidates, spec, shape, referenced_answer)
        if not (answer and answer.is_certain):
            assumed_answer = (
                replace(referenced_answer, is_certain=True)
                if referenced_answer and referenced_answer.is_likely
                else referenced_answer
            )
            answer = (
                resolve_likely_answer(sheet_candidates + box_candidates, spec, shape, assumed_answer)
                or answer
            )

        error = answer_sheet.item_errors.get(item_id)
        if entries and resolve_answer(sheet_candidates, spec, shape, referenced_answer) is None:
            error = f"gives no number for {item_id}, but {entries[0][:80]!r}"
        if not entries and not (answer and answer.is_certain):
            error = error or answer_sheet.sheet_error
        if error:
            answer = answer or WrittenAnswer(source=sheet_path)
            answer = replace(
                answer, is_certain=False, is_likely=False, review_reason=f"{sheet_path} {error}."
            )
        elif answer is None and spec.file in documents:
            path, document = documents[spec.file]
            unboxed = find_candidates(spec, sibling_specs, parse_unboxed_statements(path, document))
            suggestions = [
                replace(candidate, role=CandidateRole.SUGGESTION)
                for candidate in unboxed
                if candidate.role is CandidateRole.PRIMARY
            ]
            review_reason = document.problem or "No boxed answer was found."
            answer = resolve_answer(suggestions, spec, shape, referenced_answer) or WrittenAnswer(
                review_reason=review_reason, source=path
            )
        if answer:
            answers[item_id] = answer
    return answers


def _parse_sheet_entry(entry: str, spec: WrittenAnswerSpec, path: str) -> Iterator[AnswerCandidate]:
    """Yield the candidates in `entry`. Its key identifies the item, so labels only number the entries."""
    for statement in parse_statements(entry):
        symbols = spec.symbols + ((spec.element.symbol,) if spec.element else ())
        subscripts = [match_symbol(label, symbols) for label in statement.labels]
        has_unknown_label = spec.symbols and subscripts and all(subscript is None for subscript in subscripts)
        review_reason = "has a label that is not one of this item's" if has_unknown_label else ""
        number = parse_entry_number(next(filter(None, subscripts), ""))
        yield AnswerCandidate(
            replace(statement, location=StatementLocation(path), review_reason=review_reason),
            CandidateRole.PRIMARY,
            number,
        )
