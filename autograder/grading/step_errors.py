"""Deducts for each error in a step once: at the first item that depends on the step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from autograder.checks.case import Case
from autograder.grading.scoring import get_credit
from autograder.graph.binding import UNLISTED, Binding, BoundValue
from autograder.graph.findings import Finding, compare_consequence, has_uncertain_sample, list_findings
from autograder.graph.records import to_array
from autograder.graph.steps import Form
from autograder.graph.structure import DRAWS, RECORDED, get_graph
from autograder.matching.resolve import MAY_FOLLOW
from autograder.model.verdict import HARDCODED, Verdict, doubt
from autograder.rubric.model import RubricItem
from autograder.trace.run import VISIBLE, has_fraction

FIXED_DATA = "The data stays the same on other random streams, so a TA will check its source."
UNCERTAIN_SAMPLE = "The grader could not tie the result to the program's random draws."


def apply_step_errors(
    case: Case, item: RubricItem, earlier_items: Sequence[RubricItem], verdict: Verdict, has_hidden_runs: bool
) -> Verdict:
    """Return the `verdict` of the check of `item`, with the errors of the steps that the item depends on.

    The check has judged the item on the student's own earlier values. An error in those costs points here
    unless one of `earlier_items` that depends on the same step has lost points or is pending.
    `has_hidden_runs` is False if the rubric turns them off.
    """
    names = _list_steps(case, item)
    if not names:
        return verdict
    binding = case.binding
    covered, penalized = _list_earlier_steps(case, earlier_items)
    findings = list_findings(binding, names)
    ancestry = binding.get_ancestry(names)
    own_step = item.check.compared_step
    if item.check.decides_own_step and verdict.mistake != UNLISTED:
        findings = [finding for finding in findings if finding.step_name != own_step]
        covered.add(own_step or "")
    elif own_step and own_step in names:
        verdict, findings = _merge_own_step(binding, own_step, verdict, findings, penalized)
        unknown = {element.node.step.name for element in ancestry if not element.is_confirmed} - {*names}
        if (
            verdict.outcome == "wrong"
            and verdict.found is not None
            and not verdict.mistake
            and unknown & penalized
        ):
            verdict = replace(verdict, outcome="doubt", reason=MAY_FOLLOW)
    deducted = [finding for finding in list_findings(binding, penalized) if finding.step_name in penalized]
    undeducted = [
        finding
        for finding in findings
        if finding.kind == "review" or not _is_deducted(binding, finding, deducted)
    ]
    if undeducted:
        chosen = _choose_verdict(item, [*(finding.verdict for finding in undeducted), verdict])
        if chosen.found is not None:
            return chosen
        # The step with the error has no value that staff could compare, so they see the item's.
        if not own_step or own_step not in names:
            cause = next((finding for finding in undeducted if finding.verdict is chosen), None)
            return replace(chosen, **compare_consequence(binding, cause, names)) if cause else chosen
        if binding.graph.uses_draws(own_step):
            return replace(chosen, found=verdict.found)
        expected = item.deciding_check.summarize_answer(case.inputs.get_correct_values(own_step)[0][1])
        return replace(chosen, expected=expected, found=verdict.found)
    # Results that are computed from fixed data look hardcoded.
    is_affected = verdict.outcome == "right" or verdict.mistake == HARDCODED
    if is_affected and not case.hidden and _has_fixed_sample(case, ancestry, has_hidden_runs):
        return doubt(FIXED_DATA, file=verdict.file, line=verdict.line, found=verdict.found)
    if verdict.outcome != "right":
        return verdict
    uncovered = [element for element in ancestry if element.node.step.name not in covered]
    readings = dict.fromkeys(filter(None, [*(element.reading for element in uncovered), verdict.reading]))
    untested = verdict.untested - {UNLISTED}
    if item.check.hidden_runs:
        untested = untested.union(_list_untested(case, ancestry, covered))
    return replace(verdict, reading=", ".join(readings) or None, untested=untested)


def _list_steps(case: Case, item: RubricItem) -> list[str]:
    if not item.in_code or not item.check.needs_program:
        return []
    names = (name for key, name in item.check.list_functions() if key in ("answer", "steps"))
    return [name for name in names if get_graph(case.inputs).is_connected(name)]


def _list_earlier_steps(case: Case, earlier_items: Sequence[RubricItem]) -> tuple[set[str], set[str]]:
    """Return the steps that `earlier_items` depend on, and the steps of those items that are not correct."""
    covered: set[str] = set()
    penalized: set[str] = set()
    for item in earlier_items:
        if names := _list_steps(case, item):
            steps = {element.node.step.name for element in case.binding.get_ancestry(names)}
            covered |= steps
            if not _is_correct(case, item):
                penalized |= steps
    return covered, penalized


def _is_correct(case: Case, item: RubricItem) -> bool:
    try:
        return case.verdict(item.id).outcome == "right"
    except Exception:  # Grading `item` reports the exception, and leaves that item pending.
        return False


def _merge_own_step(
    binding: Binding, name: str, verdict: Verdict, findings: list[Finding], penalized: set[str]
) -> tuple[Verdict, list[Finding]]:
    """Combine the `verdict` on the reported value of the step `name` with what the binding shows about it."""
    own = next((finding for finding in findings if finding.step_name == name), None)
    others = [finding for finding in findings if finding is not own]
    if own and verdict.outcome == "wrong" and verdict.mistake in (UNLISTED, own.verdict.mistake or UNLISTED):
        # The program reports its own incorrect value faithfully.
        return replace(verdict, outcome="right", mistake=None, reason="", credit=0.0), findings
    if verdict.outcome == "right" or verdict.mistake or (own and name in penalized):
        return verdict, others
    if own:
        return replace(own.verdict, evidence=verdict.evidence), others
    missing = [element for element in binding.get_elements(name) if not element.is_confirmed]
    is_mismatch = verdict.outcome == "wrong" and verdict.found is not None
    if is_mismatch and missing and has_uncertain_sample(binding, missing[0].node):
        return replace(verdict, outcome="doubt", reason=UNCERTAIN_SAMPLE), others
    return verdict, others


def _is_deducted(binding: Binding, finding: Finding, deducted: Sequence[Finding]) -> bool:
    """Return True if `deducted` has the step of `finding`.

    An unlisted error on verified inputs also counts if `deducted` has an unlisted error of the same line.
    """
    if any(earlier.step_name == finding.step_name for earlier in deducted):
        return True
    parents = (parent for element in finding.elements for parent in element.node.get_parents())
    return (
        finding.kind == "unlisted"
        and all(binding.get_bound_value(parent).is_confirmed for parent in parents)
        and any(earlier.kind == "unlisted" and earlier.lines & finding.lines for earlier in deducted)
    )


def _choose_verdict(item: RubricItem, verdicts: Sequence[Verdict]) -> Verdict:
    """Return the verdict that earns least, so that a second mistake never raises the score."""
    incorrect = (verdict for verdict in verdicts if verdict.outcome == "wrong")
    lowest = min(incorrect, key=lambda verdict: get_credit(item, verdict), default=None)
    pending = next((verdict for verdict in verdicts if verdict.outcome == "doubt"), None)
    if lowest and (not pending or not get_credit(item, lowest)) and verdicts[0].outcome == "wrong":
        return lowest
    assert pending is not None
    return replace(
        pending, note=" ".join(filter(None, [pending.note, lowest.reason if lowest else ""])) or None
    )


def _has_fixed_sample(case: Case, ancestry: Sequence[BoundValue], checks_logged: bool) -> bool:
    """Return True if a sample recurs on other random streams: it is loaded, or its records are replayed."""
    samples = [sample for element in ancestry if element.option for sample in element.option.samples]
    # Logged integers, such as the indices of a split, can recur by design.
    samples = [
        sample
        for sample in samples
        if not sample.is_logged or (checks_logged and has_fraction(sample.values))
    ]
    if not samples:
        return False
    hidden = case.get_case(VISIBLE + 1)
    draws = {stream.values.tobytes() for stream in case.run.draws if has_fraction(stream.values)}
    return any(stream.values.tobytes() in draws for stream in hidden.run.draws) or any(
        hidden.binding.find_records(sample.values, rtol=0.0) for sample in samples
    )


def _list_untested(case: Case, ancestry: Sequence[BoundValue], covered: set[str]) -> Iterator[str]:
    """Yield the mistakes that give the bound value of a step in `ancestry` that is not `covered`."""
    for step in dict.fromkeys(element.node.step for element in ancestry):
        for form in step.forms if step.name not in covered else ():
            # A form that searches the run finds the correct value too.
            if form.kind != "mistake" or not form.name or {DRAWS, RECORDED} & {*form.parameters}:
                continue
            # A hidden run only has to test the mistakes that the visible run could not.
            if all(tested_case.once(_is_tied, step.name, form) for tested_case in (case.visible, case)):
                yield form.name


def _is_tied(case: Case, name: str, form: Form) -> bool:
    """Return True if one variant of `form` gives the bound value of every element of the step `name`."""
    binding = case.binding
    variants: set[int] | None = None
    for element in binding.get_elements(name):
        if (value := to_array(element.value)) is None:
            return False
        options = binding.evaluator.get_options(element.node, form, binding.hypothesis)
        tied = {
            option.variant for option in options if np.array_equal(np.asarray(to_array(option.value)), value)
        }
        if not (variants := tied if variants is None else variants & tied):
            return False
    return True
