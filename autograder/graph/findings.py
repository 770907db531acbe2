"""Turns the errors and gaps of a binding into verdicts whose feedback locates and diagnoses them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from autograder.graph.binding import Binding, BoundValue
from autograder.graph.diagnosis import diagnose_value
from autograder.graph.records import Support, ValueSource, get_identity, to_array
from autograder.graph.structure import DRAWS, StepNode
from autograder.matching.evidence import MAX_PRINTED_RESULT_SIZE
from autograder.matching.resolve import NEAR_MISS
from autograder.model.verdict import Verdict, doubt, wrong
from autograder.trace.run import has_fraction

MAX_SHOWN_ENTRIES = 4


@dataclass(frozen=True)
class Finding:
    """The error in one step."""

    elements: list[BoundValue]
    """The elements of the step that have the error. `verdict` describes the first."""
    verdict: Verdict

    @property
    def step_name(self) -> str:
        return self.elements[0].node.step.name

    @property
    def kind(self) -> str:
        return self.elements[0].option.kind if self.elements[0].option else "unlisted"

    @property
    def lines(self) -> set[tuple[str, int]]:
        """The files and lines at which the run holds the incorrect values."""
        return {(element.source.file, element.source.line) for element in self.elements if element.source}


def list_findings(binding: Binding, names: Iterable[str]) -> list[Finding]:
    """Return the errors in the steps `names` and in those that they derive from, in dependency order."""
    errors = (
        element for element in binding.get_ancestry(names) if element.is_confirmed and not element.is_correct
    )
    groups = (list(group) for _, group in groupby(errors, lambda element: element.node.step))
    return [Finding(elements, _judge_error(binding, elements[0])) for elements in groups]


def compare_consequence(binding: Binding, finding: Finding, names: Collection[str]) -> dict[str, Any]:
    """Return `expected` and `found` for the first held value of the steps `names` that `finding` changes.

    Return no keys if there is none. `expected` is what the student's later steps give without the error.
    """
    node = finding.elements[0].node
    changed = {node: binding.get_correct_option(node)}
    for later in binding.graph.nodes:
        if not changed.keys().isdisjoint(later.get_parents()):
            element = binding.get_bound_value(later)
            hypothesis = {**binding.hypothesis, **changed}
            option = changed[later] = binding.evaluator.find_counterpart(later, element.option, hypothesis)
            if option and element.source and later.step.name in names:
                note = f"The values are those of {later.description}."
                return {"expected": option.value, "found": element.value, "note": note}
    return {}


def judge_unconfirmed(binding: Binding, element: BoundValue) -> Verdict:
    """Return the verdict on an `element` that the run lacks: wrong if it is absent, and pending if unsure."""
    node = element.node
    if binding.is_exhausted:
        return doubt("The program holds too many values for the grader to follow.")
    gaps = [
        element for element in _walk_unconfirmed(binding, node) if _get_template(binding, element.node).ndim
    ]
    if gaps and _has_unexplained_values(binding, gaps[0].node):
        reason = f"The grader could not follow how the program computes {gaps[0].node.step.description}."
        return doubt(reason, expected=element.value)
    ancestry = (ancestor.option for ancestor in binding.get_ancestry([node.step.name]) if ancestor.option)
    # A loop over any number of trials need not store an array of their results.
    is_streamed = any(not sample.has_fixed_size for option in ancestry for sample in option.samples)
    if (not gaps or is_streamed) and has_uncertain_sample(binding, node):
        return doubt(f"The grader could not tie {node.description} to the program's random draws.")
    if gaps and gaps[0].node.step is not node.step:
        return wrong(f"The program does not compute {gaps[0].node.description}.", expected=element.value)
    return wrong(f"No value of the program is correct for {node.description}.", expected=element.value)


def has_uncertain_sample(binding: Binding, node: StepNode) -> bool:
    """Return True if `node` derives from random draws that the student may have used in another way."""
    for element in binding.get_ancestry([node.step.name]):
        if element.option is None:
            return True
        is_proven = any(binding.get_bound_value(child).is_confirmed for child in element.node.children)
        if element.option.samples and not is_proven:
            options = binding.evaluator.iterate_options(element.node, binding.hypothesis, "correct")
            is_unique = [option for option in options if option.support] == [element.option]
            if not is_unique or not all(
                sample.has_fixed_size and sample.is_logged for sample in element.option.samples
            ):
                return True
    return False


def _walk_unconfirmed(binding: Binding, node: StepNode) -> Iterator[BoundValue]:
    """Yield `node` and its unconfirmed ancestors, the nearest first."""
    pending = [node]
    for current in pending:
        if not (element := binding.get_bound_value(current)).is_confirmed:
            yield element
            pending += [parent for parent in reversed(current.get_parents()) if parent not in pending]


def _get_template(binding: Binding, node: StepNode) -> np.ndarray:
    option = binding.hypothesis[node] or binding.templates[node]
    array = to_array(option.value) if option else None
    return np.zeros(()) if array is None else array


def _has_unexplained_values(binding: Binding, node: StepNode) -> bool:
    """Return True if the program computes arrays that no step explains and that could be those of `node`."""
    records, elements = binding.evaluator.records, binding.get_elements(node.step.name)
    if any(DRAWS in form.parameters for form in node.step.forms):
        return (
            bool(records.run.draws) or max(records.get_vector_lengths(), default=0) > MAX_PRINTED_RESULT_SIZE
        )
    if any(element.is_confirmed for element in elements):
        return False
    claimed: set[object] = set()
    for support in (option.support for option in binding.hypothesis.values() if option and option.support):
        claimed.update(support.identity if isinstance(support.identity, tuple) else [support.identity])
    shapes = {_get_template(binding, element.node).shape for element in elements}
    results = (
        record for record in records.run.arrays if record.role in ("assigned", "returned", "shown", "saved")
    )
    fitting = (record.array for record in results if record.array.squeeze().shape in shapes)
    unexplained = {get_identity(array.real) for array in fitting if has_fraction(array)} - claimed
    return len(unexplained) > len(elements) / 2


def _judge_error(binding: Binding, element: BoundValue) -> Verdict:
    node, option = element.node, element.option
    assert option is not None
    expected = (correct := binding.get_correct_option(node)) and correct.value
    source = _find_source(binding, node)
    details = _get_details(expected, option.support) | (
        {"file": source.file, "line": source.line} if source else {}
    )
    if option.kind == "review":
        return doubt(option.name or "", **details)
    if option.support:
        description = _describe_value(binding, node, option.support)
    else:
        location = f", which shows in {_format_source(binding, source)}" if source else ""
        description = f"The first step that differs is {node.description}{location}."
    if option.kind == "mistake":
        return wrong(description, mistake=option.name, **details)
    if option.form is None and any(_lacks_logged_sample(binding, parent) for parent in node.get_parents()):
        return doubt(f"The grader could not tie {node.description} to the program's random draws.", **details)
    if _is_near_miss(binding, element) and not node.step.otherwise:
        return doubt(f"Your value of {node.description} is close, but outside the tolerance.", **details)
    diagnosis = (
        "" if correct is None or correct.samples else _diagnose_error(binding, node, option.value, expected)
    )
    return wrong(f"{description} {diagnosis}".strip(), mistake=element.mistake, **details)


def _lacks_logged_sample(binding: Binding, node: StepNode) -> bool:
    """Return True if `node` is a sample that the program may draw with its own sampler and never store."""
    element = binding.get_bound_value(node)
    if element.option is None:
        return any(DRAWS in form.parameters for form in node.step.forms)
    return not all(sample.is_logged for sample in element.option.samples)


def _is_near_miss(binding: Binding, element: BoundValue) -> bool:
    """Return True if `element` may be a correct value that is rounded, or computed in single precision."""
    correct = binding.get_correct_option(element.node)
    expected, found = to_array(correct and correct.value), to_array(element.value)
    if expected is None or found is None or expected.shape != found.shape:
        return False
    is_close = np.abs(found - expected).max() <= NEAR_MISS * np.abs(expected).max()
    return bool(is_close) and not _diagnose_error(binding, element.node, found, expected)


def _diagnose_error(binding: Binding, node: StepNode, found: Any, expected: Any) -> str:
    found_array, expected_array = to_array(found), to_array(expected)
    if found_array is None or expected_array is None:
        return ""
    for option in binding.evaluator.iterate_edited_options(node, binding.hypothesis):
        array = to_array(option.value)
        if array is None or array.shape != found_array.shape or not has_fraction(found_array):
            continue
        if np.allclose(array, found_array, rtol=1e-7, atol=0):
            return f"The same value results when {option.name}."
    if found_array.size > 2 and not has_fraction(found_array) and (expected_array % 1).all():
        return "Its entries are all whole numbers, as in an array of an integer type."
    return diagnose_value(found_array, expected_array) or ""


def _find_source(binding: Binding, node: StepNode) -> ValueSource | None:
    """Return where the run holds `node` or else its nearest descendant."""
    pending = [node]
    for current in pending:
        if source := binding.get_bound_value(current).source:
            return source
        pending += [child for child in current.children if child not in pending]
    return None


def _describe_value(binding: Binding, node: StepNode, support: Support) -> str:
    array = to_array(support.value)
    text = ""
    if array is not None and binding.shows_values:
        entries = ", ".join(f"{entry:.4g}" for entry in array.ravel()[:MAX_SHOWN_ENTRIES].tolist())
        text = (
            f" as [{entries}{', ...' * (array.size > MAX_SHOWN_ENTRIES)}]" if array.ndim else f" as {entries}"
        )
    location = _format_source(binding, support.source)
    return f"The first step that differs is {node.description}. Your value was read{text} from {location}."


def _format_source(binding: Binding, source: ValueSource) -> str:
    location = binding.evaluator.records.run.format_location(source.file, source.line)
    return f"{location} (`{source.name[:40]}`)" if source.name and binding.shows_values else location


def _get_details(expected: Any, support: Support | None) -> dict[str, Any]:
    details: dict[str, Any] = {"expected": expected if isinstance(expected, tuple) else to_array(expected)}
    if support:
        details |= {"found": support.value, "file": support.source.file, "line": support.source.line}
    return details
