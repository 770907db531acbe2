"""The values of steps without a student, for the answer key, written answers and rubric validation."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from autograder.graph.options import Evaluator, Hypothesis, Option
from autograder.graph.records import to_array
from autograder.graph.structure import GraphError, StepNode, get_graph
from autograder.model.answer import Answer, Inputs


class ReferenceValues:
    """Evaluates the graph of `inputs` with simulated draws, which are the same on every call."""

    def __init__(self, inputs: Inputs) -> None:
        self.graph = get_graph(inputs)
        self.evaluator = Evaluator(self.graph, None)

    def evaluate_nodes(self, nodes: Sequence[StepNode], change: Hypothesis | None = None) -> Hypothesis:
        """Return the first correct option of each of `nodes`, except where `change` gives another."""
        hypothesis: dict[StepNode, Option | None] = {}
        for node in nodes:
            options = self.evaluator.iterate_options(node, hypothesis, "correct")
            hypothesis[node] = change[node] if change and node in change else next(options, None)
        return hypothesis

    def evaluate_all_forms(self) -> None:
        """Call every form once, so that an error in the reference is raised before grading starts."""
        default = self.evaluate_nodes(self.graph.nodes)
        for node in self.graph.nodes:
            if default[node] is None:
                raise GraphError(f"step `{node.step.name}` gives no value under the rubric's `readings`")
            list(self.evaluator.iterate_options(node, default, "correct", "mistake", "review"))

    def compute_answer(self, name: str) -> Answer:
        """Return the value of the step `name`, also under each single reading or mistake that leads to it."""
        nodes, targets = self.graph.get_ancestry([name]), self.graph.get_nodes(name)
        default = self.evaluate_nodes(nodes)
        named: dict[str, dict[str, Any]] = {"correct": {}, "mistake": {}}
        default_value = collect_value(targets, default)
        variants: list[tuple[str | None, Any]] = []
        for option, change in self._iterate_changes(nodes, default):
            try:
                value = collect_value(targets, self.evaluate_nodes(nodes, change))
            except ArithmeticError, IndexError, ValueError:
                continue
            if value is None or (option.is_error and option.name is None):
                continue
            if option.is_error and not change.keys() & {*targets} and _is_equal(value, default_value):
                continue  # The earlier mistake does not reach this step.
            if option.name is None or option.name in named[option.kind]:
                variants.append((option.name, value))
            else:
                named[option.kind][option.name] = value
        return Answer(default_value, named["correct"], named["mistake"], variants)

    def _iterate_changes(
        self, nodes: list[StepNode], default: Hypothesis
    ) -> Iterator[tuple[Option, Hypothesis]]:
        changes: dict[tuple[Any, ...], dict[StepNode, Option]] = {}
        for node in nodes:
            for option in self.evaluator.iterate_options(node, default, "correct", "mistake"):
                if option is not default[node] or option.name:
                    changes.setdefault((node.step, option.key), {})[node] = option
        return ((next(iter(change.values())), change) for change in changes.values())


def _is_equal(first: Any, second: Any) -> bool:
    one, other = to_array(first), to_array(second)
    if one is None or other is None or one.shape != other.shape:
        return False
    return bool(np.allclose(one, other, rtol=1e-9, atol=0))


def collect_value(elements: Sequence[StepNode], hypothesis: Hypothesis) -> Any:
    """Return the value of a step: a list if it has `over`, and None if any of its `elements` has no value."""
    values = [option.value for node in elements if (option := hypothesis.get(node))]
    if len(values) < len(elements):
        return None
    return values if elements[0].step.over else values[0]


class GraphInputs(Inputs):
    """`Inputs` whose answers may also name steps."""

    def get_answer(self, name: str) -> Answer:
        if name not in get_graph(self).declared:
            return super().get_answer(name)
        return self.once(_compute_answer, name)


def _compute_answer(inputs: Inputs, name: str) -> Answer:
    return inputs.once(ReferenceValues).compute_answer(name)
