"""Tests a rubric on its model solution, starter and samples."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.authoring.labels import PASSED, read_labels, satisfies_label
from autograder.authoring.lint import find_undetectable_mistakes
from autograder.authoring.mutants import Mutant
from autograder.authoring.mutation import MutantResult, MutantStatus, MutationLimits, grade_mutants
from autograder.authoring.trials import Trial, copy_with_secret, grade_trials
from autograder.intake import list_submissions, load_submission
from autograder.model import report
from autograder.model.errors import UsageError
from autograder.model.submission import Submission
from autograder.pipeline.worker import Worker
from autograder.reports.formatting import format_count
from autograder.rubric.assignment import Assignment
from autograder.rubric.contents import read_program_files
from autograder.rubric.model import Rubric, RubricItem
from autograder.rubric.secret import get_secret_path

type ItemResults = Sequence[report.ItemResult]

_STATUS_TEXTS: dict[MutantStatus, str] = {
    "penalized": "lost points",
    "crashed": "crashed",
    "unchanged": "changed no result",
    "pending": "went to a TA",
    "survived": "got full marks",
    "skipped": "did not start within --mutation-timeout",
}


class VerifyMessage(NamedTuple):
    level: Literal["ok", "warning", "FAILED"]
    text: str


def verify_assignment(
    assignment: Assignment,
    seeds: int,
    mutation_limits: MutationLimits,
    jobs: int | None,
    confined: bool,
    private: Sequence[Path] = (),
) -> list[VerifyMessage]:
    """Grade the model solution under `seeds` secrets, and the starter, samples and mutants once.

    `jobs` is the number of processes. `confined` enables the sandbox, which also hides the `private` paths.
    """
    rubric = assignment.rubric
    if (solution_path := rubric.verify.solution or rubric.solution) is None:
        raise UsageError(f"{assignment.path} names no model solution. Add `solution: PATH`.")
    solution = _load_program(assignment, solution_path)
    starters = [_load_program(assignment, rubric.starter)] if rubric.starter else []
    samples, labels = load_samples(assignment)
    # The real secret goes first, if there is one yet. The others are fixed, so that a failure repeats.
    real_secrets = [assignment.secret] if get_secret_path(assignment.path).exists() else []
    secrets = [*real_secrets, *(b"verify %d" % number for number in range(seeds - len(real_secrets)))]

    trials = [Trial(submission, secrets[0]) for submission in [*samples, *starters]]
    trials += [Trial(solution, secret) for secret in secrets]
    worker = Worker(assignment, confined, private)
    graded = iter(grade_trials(worker, trials, jobs))
    sample_results = {sample.student: next(graded) for sample in samples}
    starter_results = [next(graded) for _ in starters]
    solution_results = list(graded)

    messages = _summarize_failures(
        _find_solution_failures(rubric, solution_results),
        f"The model solution earns every automatic code point under {format_count(seeds, 'secret')}.",
    )
    is_solution_valid = messages[0].level == "ok"
    for items in starter_results:
        messages += _summarize_failures(
            _find_starter_failures(rubric, items), "The starter earns no mathematical item."
        )
    if samples:
        success = f"Each sample gets its stated verdicts ({len(samples)} in all)."
        messages += _summarize_failures(_find_sample_failures(rubric, sample_results, labels), success)
    warnings = find_undetectable_mistakes(copy_with_secret(assignment, secrets[0]))
    messages += [VerifyMessage("warning", text) for text in warnings]
    if is_solution_valid:
        results = grade_mutants(worker, solution, solution_results[0], secrets[0], mutation_limits, jobs)
        messages += _summarize_mutants(results)
    return messages


def _summarize_mutants(results: Sequence[tuple[Mutant, MutantResult]]) -> list[VerifyMessage]:
    """Return a warning for each mutant that keeps its points, in source order, and then the totals."""
    messages = []
    for mutant, result in sorted(results, key=lambda pair: pair[0].edit.sort_key):
        if result.status in ("survived", "pending"):
            outcome = "still gets full marks."
            if items := result.pending_items:
                outcome = f"is pending in {', '.join(item.id for item in items)}: {items[0].feedback}"
            edit = f"{mutant.edit.location}: `{mutant.mutated}` in place of `{mutant.original}`"
            messages.append(
                VerifyMessage("warning", f"{edit} changes {result.changed_output}, and {outcome}")
            )
    counts = Counter(result.status for _, result in results)
    totals = ", ".join(f"{counts[status]} {text}" for status, text in _STATUS_TEXTS.items() if counts[status])
    summary = f"{format_count(len(results), 'mutant')} of the model solution: {totals}."
    return (
        [*messages, VerifyMessage("warning" if messages or counts["skipped"] else "ok", summary)]
        if results
        else []
    )


def _summarize_failures(failures: Iterator[str], success: str) -> list[VerifyMessage]:
    return [VerifyMessage("FAILED", failure) for failure in failures] or [VerifyMessage("ok", success)]


def _resolve_path(assignment: Assignment, relative_path: str) -> Path:
    if not (path := assignment.path.parent / relative_path).exists():
        raise UsageError(f"{assignment.path} names {relative_path}, which was not found.")
    return path


def _load_program(assignment: Assignment, relative_path: str) -> Submission:
    return Submission(
        Path(relative_path).name,
        report.Identity(),
        read_program_files(_resolve_path(assignment, relative_path)),
    )


def load_samples(assignment: Assignment) -> tuple[list[Submission], dict[str, dict[str, str]]]:
    """Return the samples of `assignment`, and their labels by sample and item id."""
    verify, samples = assignment.rubric.verify, []
    if verify.samples:
        listing = list_submissions(
            _resolve_path(assignment, verify.samples),
            assignment.file_specs,
            skip=[assignment.path],
            kind="class",
        )
        samples = [load_submission(entry) for entry in listing.entries]
    if not verify.labels:
        return samples, {}
    names = [sample.student for sample in samples]
    return samples, read_labels(assignment.path.parent / verify.labels, assignment.rubric, names)


def _is_code_item(item: RubricItem) -> bool:
    return item.in_code and item.check.needs_program


def _find_solution_failures(rubric: Rubric, gradings: Sequence[ItemResults]) -> Iterator[str]:
    for item, *results in zip(rubric.items, *gradings, strict=True):
        failed_results = [
            result
            for result in results
            if not satisfies_label(result, PASSED if _is_code_item(item) else "any")
        ]
        if failed_results:
            frequency = f"{len(failed_results)} of {len(results)} secrets"
            yield f"solution, {item.id}, under {frequency}: {_format_result(failed_results[0])}"


def _find_starter_failures(rubric: Rubric, results: ItemResults) -> Iterator[str]:
    for item, result in zip(rubric.items, results, strict=True):
        if result.status == "error":
            yield f"starter, {item.id}: {_format_result(result)}"
        elif result.score and item.check.kind not in ("layout", "runs"):
            yield f"starter, {item.id}: it earns {result.score:g} of {item.points:g} points."


def _find_sample_failures(
    rubric: Rubric, gradings: Mapping[str, ItemResults], labels: Mapping[str, Mapping[str, str]]
) -> Iterator[str]:
    for sample, results in gradings.items():
        for item, result in zip(rubric.items, results, strict=True):
            label = labels.get(sample, {}).get(item.id, PASSED if _is_code_item(item) else "any")
            if not satisfies_label(result, label):
                yield f"{sample}, {item.id}: labelled {label}, but {_format_result(result)}"


def _format_result(result: report.ItemResult) -> str:
    note = " ".join((result.staff.note or "").split())
    status = result.status + (f" ({result.mistake})" if result.mistake else "")
    return (
        f"{status}. {note[-300:] if result.status == 'error' else f'{result.feedback} {note[:300]}'}".strip()
    )
