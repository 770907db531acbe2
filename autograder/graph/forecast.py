"""Predicts which elements a program chooses on other random draws, without running it."""

from collections.abc import Hashable

import numpy as np

from autograder.graph.binding import Binding
from autograder.graph.options import Evaluator, Hypothesis, Option
from autograder.graph.records import RecordIndex
from autograder.graph.reference_values import collect_value
from autograder.graph.structure import StepGraph, StepNode
from autograder.trace.draws import DrawStream
from autograder.trace.run import Run

type Choices = dict[str, Hashable]
"""By step name, the result of the step's `choose` function."""


def compute_choices(graph: StepGraph, hypothesis: Hypothesis) -> Choices:
    """Return the choice of each step of `graph` that has `choose`, and has a value in `hypothesis`."""
    return {
        name: step.choose(value)
        for name, step in graph.declared.items()
        if step.choose and (value := collect_value(graph.get_nodes(name), hypothesis)) is not None
    }


def predict_choices(binding: Binding, draws: list[DrawStream]) -> Choices:
    """Return the choices that the forms of `binding` give on `draws`.

    An error that needs recorded values keeps its indices, or else is replaced by the correct form. A choice
    that needs them for a correct form is omitted.
    """
    graph = binding.graph
    evaluator = Evaluator(graph, RecordIndex(Run(draws=draws)))
    hypothesis: dict[StepNode, Option | None] = {}
    for element in binding.get_ancestry(name for name, step in graph.declared.items() if step.choose):
        option = evaluator.find_counterpart(element.node, element.option, hypothesis)
        if not option and element.option and element.option.is_error:
            is_index = isinstance(element.value, np.ndarray) and element.value.dtype.kind == "i"
            correct = evaluator.iterate_options(element.node, hypothesis, "correct")
            option = element.option if is_index else next(correct, None)
        hypothesis[element.node] = option
    return compute_choices(graph, hypothesis)
