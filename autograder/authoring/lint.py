"""Finds listed mistakes and hardcoded results that a check would accept as correct."""

from collections.abc import Iterator

import numpy as np

from autograder.checks.call import CallCheck
from autograder.checks.value import ValueCheck
from autograder.graph.structure import get_graph
from autograder.model.answer import Inputs
from autograder.rubric.assignment import Assignment
from autograder.trace.run import VISIBLE, Array


def find_undetectable_mistakes(assignment: Assignment) -> Iterator[str]:
    """Yield a warning for each mistake or hardcoded answer that `assignment` cannot detect."""
    runs = assignment.rubric.runs
    for item in assignment.rubric.items:
        check, undetectable = item.deciding_check, set[str]()
        if isinstance(check, CallCheck):
            undetectable = check.find_unexposed_mistakes(
                check.draw_calls(
                    assignment.get_inputs(VISIBLE), assignment.derive_seed(check.seed_purpose, VISIBLE)
                )
            )
        elif isinstance(check, ValueCheck) and check.answer:
            undetectable = _find_accepted_mistakes(check, assignment.get_inputs(VISIBLE))
            if item.in_code and check.hidden_runs and _accepts_hardcoded_answer(check, assignment):
                yield f"{item.id}: the hidden runs do not change the answer, so a pasted one passes."
            # Hidden runs can expose a mistake in code, but not one in a written answer.
            hidden_run_count = runs.max_hidden_runs if check.hidden_runs and not item.written else 0
            for run_index in range(1, hidden_run_count + 1):
                undetectable = undetectable and undetectable & _find_accepted_mistakes(
                    check, assignment.get_inputs(run_index)
                )
        for mistake in sorted(undetectable):
            yield f"{item.id}: the tolerance cannot tell `{mistake}` from the right answer."


def _accepts_hardcoded_answer(check: ValueCheck, assignment: Assignment) -> bool:
    if get_graph(assignment.get_inputs(VISIBLE)).uses_draws(check.answer):
        return False
    hardcoded = check.get_target(assignment.get_inputs(VISIBLE).get_correct_values(check.answer)[0][1])
    hidden = (assignment.get_inputs(run_index) for run_index in range(1, assignment.rubric.runs.hidden + 1))
    return all(_accepts_value(check, inputs, hardcoded) for inputs in hidden)


def _find_accepted_mistakes(check: ValueCheck, inputs: Inputs) -> set[str]:
    mistaken_values = inputs.get_answer(check.answer).get_mistaken_values()
    return {
        name
        for name, value in mistaken_values
        if name and _accepts_value(check, inputs, check.get_target(value))
    }


def _accepts_value(check: ValueCheck, inputs: Inputs, value: Array) -> bool:
    return any(
        check.accepts(expected, value, np.zeros_like(value))
        for _, expected in inputs.get_correct_values(check.answer)
    )
