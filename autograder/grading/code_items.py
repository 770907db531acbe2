"""Judges an item on the visible run, then confirms a correct verdict on hidden runs."""

import ast
import contextlib
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from autograder.checks.case import Case
from autograder.checks.data_files import reads_assigned_files, reads_only_other_files
from autograder.grading.grader import SubmissionGrader
from autograder.graph.records import to_array
from autograder.matching.absence import NO_RESULT
from autograder.matching.search import is_unchanged_in_run
from autograder.model.python_source import parse_python
from autograder.model.verdict import HARDCODED, Verdict, doubt, wrong
from autograder.rubric.model import RubricItem
from autograder.rubric.reference import KeyDataPerturbation
from autograder.trace.run import VISIBLE, Run

_CELL_ORDER_REASON = (
    "The notebook works only in the order in which its cells were last run, and was graded in that order. "
    "Restart the kernel and run all cells before you hand it in."
)
_CALLING_KINDS = ("call", "pytest", "runs")
_PYTHON_ONLY_KINDS = ("source", "notebook", "pytest")
_TIME_LIMITS = ("cpu", "wall")


def judge_code(grader: SubmissionGrader, item: RubricItem) -> Verdict:
    """Return the verdict of `item` on the submission's code, over as many runs as that takes."""
    if not item.check.needs_program:
        return grader.get_verdict(item.id, VISIBLE)
    if paths := grader.program.ambiguous_paths:
        reason = grader.program.reason or "it is not clear what to run"
        return doubt(f"A TA will look at {' and '.join(paths[:5])}: {reason}.", file=paths[0])
    if not grader.program.paths:
        return wrong("No program was found.")
    if grader.is_matlab and item.check.kind in _PYTHON_ONLY_KINDS:
        return doubt("This check reads only Python, so a TA will look at it.", file=grader.program.paths[0])
    verdict = grader.get_verdict(item.id, VISIBLE)
    if item.check.kind == "runs" and grader.cell_order == "execution_count":
        verdict = wrong(_CELL_ORDER_REASON, file=grader.program.paths[0])
    is_absent = verdict.outcome == "wrong" and not verdict.mistake and verdict.found is None
    if is_absent and (unused := grader.program.unused_paths):
        return _refer_to_staff(verdict, f"{verdict.reason} A TA will look at {unused[0]}, which was not run.")
    if is_absent and item.check.kind not in _CALLING_KINDS and _only_defines_functions(grader):
        return _refer_to_staff(verdict, "The program defines functions but calls none of them.")
    if grader.is_matlab and item.check.kind not in _CALLING_KINDS and not verdict.mistake:
        # The Octave recorder omits intermediate values, so only an error proves that a result is absent.
        run = grader.get_run(VISIBLE)
        is_missing = is_absent or (verdict.outcome == "wrong" and NO_RESULT in verdict.reason)
        if is_missing and not (run.problems or run.environment_issues):
            return _refer_to_staff(verdict, f"{verdict.reason} A TA will look for it in the MATLAB code.")
    if verdict.outcome != "right":
        # A notebook item's cells go on after a failed one, so that error need not be the cause.
        run = _drop_unrelated_copies(grader.get_case(VISIBLE), item)
        return _apply_run_errors(verdict, run, names_error=str(item.check.kind) != "notebook")
    if verdict.must_vary and is_unchanged_in_run(grader.get_run(VISIBLE + 1), verdict.evidence):
        return _refer_to_staff(verdict, "The value does not change between runs.")
    if (
        item.check.hidden_runs
        and (verdict := _confirm_on_hidden_runs(grader, item, verdict)).outcome != "right"
    ):
        return verdict
    # Without hidden inputs that change it, a computed result cannot be told from a hardcoded one.
    if item.check.hidden_runs and grader.assignment.rubric.runs.hidden:
        is_unproven = is_unchanged_in_run(grader.get_run(VISIBLE + 1), verdict.evidence)
    else:
        is_unproven = item.answered_in != "either"
    if is_unproven and grader.get_case(VISIBLE).evidence.is_hardcoded(verdict.evidence):
        return _refer_to_staff(verdict, "The result also stands in the program's text.")
    return verdict


def _only_defines_functions(grader: SubmissionGrader) -> bool:
    """Return True if the program defines functions of its own, but computes and reports nothing."""
    run = grader.get_run(VISIBLE)
    has_returned = any(record.role == "returned" for group in (run.numbers, run.arrays) for record in group)
    if has_returned or run.problems or run.lines or run.panels or run.files or run.draws:
        return False
    if grader.is_matlab:
        return not (run.numbers or run.arrays)
    return bool(_list_functions(run) - _list_functions(grader.get_case(VISIBLE).starter.run))


def _list_functions(run: Run) -> set[str]:
    """Return the syntax tree, as text, of each function in the sources of `run`."""
    functions: set[str] = set()
    for text in run.sources.values():
        nodes = ast.walk(parse_python(text) or ast.Module())
        with contextlib.suppress(RecursionError):
            functions.update(ast.dump(node) for node in nodes if isinstance(node, ast.FunctionDef))
    return functions


def _drop_unrelated_copies(case: Case, item: RubricItem) -> Run:
    """Return the run of `case` without the issues about files that only resemble the data of `item`.

    Such a file serves another part of the program if the run reads the item's own data and has no error.
    """
    run, answers = case.run, [name for key, name in item.check.list_functions() if key == "answer"]
    if not run.environment_issues or run.problems or case.assignment.has_private_data:
        return run
    data_stems = {PurePosixPath(name.lower()).stem for name in case.inputs.data}
    issues = [
        issue
        for issue in run.environment_issues
        if issue.kind != "data_copy" or PurePosixPath(issue.detail.lower()).stem in data_stems
    ]
    return replace(run, environment_issues=issues) if reads_assigned_files(case.inputs, answers, run) else run


def _apply_run_errors(verdict: Verdict, run: Run, names_error: bool) -> Verdict:
    """Refer `verdict` to a TA if the grader may have disturbed `run`. Else add the error if `names_error`."""
    if referral := _refer_if_disturbed(verdict, run):
        return referral
    if run.incomplete and not verdict.mistake:
        return _refer_to_staff(verdict, "The program did more than could be recorded.")
    if not names_error or not run.problems:
        return verdict
    if verdict.mistake or (cause := run.format_error(run.problems[0])) in verdict.reason:
        return verdict
    verdict = replace(verdict, reason=f"{verdict.reason} The program stopped: {cause}")
    return verdict if verdict.file else replace(verdict, file=run.problems[0].file, line=run.problems[0].line)


def _refer_if_disturbed(verdict: Verdict, run: Run) -> Verdict | None:
    """Return `verdict` as a referral if the environment of `run` differed from the student's."""
    match run.disturbance:
        case "missing_package":
            packages = ", ".join(run.missing_packages)
            reason = f"The grading machine lacks a package that the program imports: {packages}."
            return _refer_to_staff(verdict, reason)
        case "environment_issue":
            issue = run.environment_issues[0]
            details = [run.format_location(issue.file, issue.line), issue.detail]
            note = " ".join(filter(None, [": ".join(filter(None, details)), verdict.reason, verdict.note]))
            return _refer_to_staff(replace(verdict, note=note), f"{issue.message} A TA will look at it.")
        case "wall_time":
            return _refer_to_staff(verdict, "The program was still waiting when its time ran out.")
        case None:
            return None


def _refer_to_staff(verdict: Verdict, reason: str) -> Verdict:
    return replace(verdict, outcome="doubt", reason=reason, mistake=None)


def _confirm_on_hidden_runs(grader: SubmissionGrader, item: RubricItem, visible: Verdict) -> Verdict:
    """Repeat the check on hidden runs until the rubric's minimum is met and no mistake is left untested."""
    settings = grader.assignment.rubric.runs
    # Each further run of a program that times out would cost the whole limit again.
    timed_out = any(error.kind in _TIME_LIMITS for error in grader.get_run(VISIBLE).problems)
    untested, run_count = visible.untested, 0
    for run_index in range(1, (settings.hidden if timed_out else settings.max_hidden_runs) + 1):
        if run_index > settings.hidden and not untested:
            break
        hidden = grader.get_verdict(item.id, run_index)
        if hidden.outcome != "right":
            case = grader.get_case(VISIBLE)
            failure = _make_hidden_failure_verdict(visible, hidden, case, grader.get_run(run_index))
            hidden_data = getattr(grader.assignment.reference, "hidden_data", None)
            if failure.mistake == HARDCODED or not isinstance(hidden_data, KeyDataPerturbation):
                return failure
            # The key may not suit the perturbed data, and without random numbers nothing else has changed.
            is_suspect = case.run.draws or hidden.mistake
            return _refer_to_staff(failure, failure.reason) if is_suspect else visible
        untested &= hidden.untested
        run_count += 1
    notes = [visible.note, f"Hidden runs that confirmed it: {run_count}." if run_count else None]
    return replace(visible, note=" ".join(filter(None, notes)) or None)


def _make_hidden_failure_verdict(
    visible: Verdict, hidden: Verdict, visible_case: Case, hidden_run: Run
) -> Verdict:
    """Return the verdict for an item that is correct on the visible run and not on `hidden_run`.

    Student code can put hidden inputs into any text of `hidden_run`, so that text goes to staff alone.
    """
    visible_run = visible_case.run
    errors = map(hidden_run.format_error, hidden_run.problems[:1])
    note = " ".join(filter(None, ["On hidden inputs:", hidden.reason, hidden.note, *errors]))
    if (found := to_array(visible.found)) is not None:
        text = np.array2string(found, precision=6, threshold=8, separator=", ")
        note += f" On the handout's inputs the result was right: {text}."
    verdict = replace(hidden, note=note, credit=0.0, reading=None, file=hidden.file or visible.file)
    visible_errors = {(error.kind, error.line) for error in visible_run.problems}
    if any((error.kind, error.line) not in visible_errors for error in hidden_run.problems):
        return _refer_to_staff(verdict, "The program works on its own inputs, but stopped on others.")
    if issues := hidden_run.environment_issues or visible_run.environment_issues:
        verdict = replace(verdict, note=f"{issues[0].detail} {note}".strip())
        return _refer_to_staff(verdict, f"{issues[0].message} A TA will look at it.")
    if is_unchanged_in_run(hidden_run, visible.evidence):
        if reads_only_other_files(visible_case.inputs, visible_run):
            return _refer_to_staff(
                verdict, "The result did not change, perhaps because of the program's own data."
            )
        if not visible_case.evidence.may_recur(visible.evidence):
            reason = "The result stays the same when the inputs change."
            return replace(verdict, outcome="wrong", mistake=HARDCODED, reason=reason)
    if hidden.mistake:
        return replace(verdict, reason="The result is right on your inputs, but not on others.")
    return _refer_to_staff(
        verdict, "The result is right on your inputs, but could not be confirmed on others."
    )
