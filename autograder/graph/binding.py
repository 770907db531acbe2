"""The result of binding: for each step, the value that the student's program has, and how it came about."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from autograder.graph.binder import Binder
from autograder.graph.options import Evaluator, Hypothesis, Option
from autograder.graph.records import RecordIndex, ValueSource
from autograder.graph.reference_values import ReferenceValues, collect_value
from autograder.graph.structure import StepNode, get_graph
from autograder.model.answer import Inputs, NamedValues
from autograder.model.candidate import Candidate
from autograder.trace.run import RecordedArray, Run

UNLISTED = "<unlisted>"


@dataclass(frozen=True)
class BoundValue:
    """One step, or one element of a step with `over`, in one run."""

    node: StepNode
    option: Option | None
    is_confirmed: bool
    """Whether the run holds `value`, or a later step's value that is computed from it."""

    @property
    def loop_value(self) -> Any:
        """The value of the `over` variable."""
        return self.node.loop_value

    @property
    def value(self) -> Any:
        """The student's value if `is_confirmed`. Otherwise the correct one, or None if that is unknown."""
        return self.option and self.option.value

    @property
    def is_correct(self) -> bool:
        """Whether `value` is confirmed, and follows correctly from the student's values of its parents."""
        return self.is_confirmed and self.option is not None and not self.option.is_error

    @property
    def mistake(self) -> str | None:
        kind = self.option and self.option.kind
        if self.option and kind == "mistake":
            return self.option.name
        return self.node.step.otherwise if kind == "unlisted" else None

    @property
    def reading(self) -> str | None:
        return self.option.name if self.option and not self.option.is_error else None

    @property
    def source(self) -> ValueSource | None:
        """Where the run holds `value`. None if it shows only through later steps."""
        return self.option.source if self.option else None

    @property
    def location(self) -> dict[str, Any]:
        """The `file` and `line` of `source`, as keywords of a verdict."""
        return {"file": self.source.file, "line": self.source.line} if self.source else {}

    @property
    def reported(self) -> tuple[Candidate, ...]:
        """Each time that `value` is printed, plotted or saved. Empty for an array of over 16 entries."""
        return self.option.support.reported if self.option and self.option.support else ()


class Binding:
    """Binds the steps of `inputs` to the run that `get_run` returns. The search runs on first use.

    For a hidden run, `visible` is the binding of the visible run, whose hypothesis is tried first.
    """

    def __init__(
        self,
        inputs: Inputs,
        get_run: Callable[[], Run],
        shows_values: bool = True,
        visible: Binding | None = None,
    ) -> None:
        self.shows_values = shows_values
        """Whether feedback may quote the run's values and names, which could hold private data."""
        self.graph = get_graph(inputs)
        self._get_run = get_run
        self._visible = visible

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.graph, RecordIndex(self._get_run()))

    @cached_property
    def templates(self) -> Hypothesis:
        """A correct value of each node, on simulated draws."""
        return self.graph.inputs.once(ReferenceValues).evaluate_nodes(self.graph.nodes)

    @cached_property
    def _binder(self) -> Binder:
        if self._visible and self.graph.nodes and not self._visible.is_exhausted:
            guide = self._visible._binder.assessment
            binder = Binder(self.evaluator, self.graph.nodes, self.templates, guide)
            if binder.assessment.explains_as_well_as(guide):
                return binder
        return self._searched_binder

    @cached_property
    def _searched_binder(self) -> Binder:
        binder = Binder(self.evaluator, self.graph.nodes, self.templates)
        binder.search()
        return binder

    @property
    def _alternatives(self) -> list[Hypothesis]:
        """The search finds them, so a hidden run is searched for them only if the visible run has any."""
        is_needed = not self._visible or self._visible._alternatives
        return (self._searched_binder if is_needed else self._binder).alternatives

    @cached_property
    def _bound_values(self) -> dict[StepNode, BoundValue]:
        confirmed = self._binder.assessment.confirmed
        return {node: BoundValue(node, option, node in confirmed) for node, option in self.hypothesis.items()}

    @property
    def hypothesis(self) -> Hypothesis:
        return self._binder.hypothesis

    @property
    def is_exhausted(self) -> bool:
        """Whether the search reached its limit, so that an unconfirmed step may still be correct."""
        return self._binder.is_exhausted

    def get_bound_value(self, node: StepNode) -> BoundValue:
        return self._bound_values[node]

    def get_elements(self, name: str) -> list[BoundValue]:
        """Return the bound value of each element of the step `name`. A step without `over` has one."""
        return list(map(self.get_bound_value, self.graph.get_nodes(name)))

    def get_value(self, name: str) -> Any:
        """Return the value of the step `name`: a list if it has `over`, or None if it cannot be computed."""
        return collect_value(self.graph.get_nodes(name), self.hypothesis)

    def list_confirmed_numbers(self) -> list[float]:
        """Return the student's value of each scalar step that is confirmed and correct."""
        elements = map(self.get_bound_value, self.graph.nodes)
        return [
            element.value for element in elements if element.is_correct and isinstance(element.value, float)
        ]

    def get_ancestry(self, names: Iterable[str]) -> list[BoundValue]:
        """Return the steps `names` and those that the student's values of them derive from, parents first."""
        used = {node for name in names for node in self.graph.get_nodes(name)}
        for node in reversed(self.graph.nodes):
            if node in used:
                option = self.hypothesis[node]
                used.update(option.parents if option and option.form else node.get_parents())
        return [self.get_bound_value(node) for node in self.graph.nodes if node in used]

    def get_expected_values(self, name: str) -> tuple[NamedValues, NamedValues]:
        """Return the correct and the mistaken values of the step `name`, on the student's earlier values.

        A value of the student's that no form gives is among the mistaken ones, under the name `UNLISTED`.
        """
        elements = self.graph.get_nodes(name)
        is_bound = self.graph.is_connected(name)
        hypothesis = self.hypothesis if is_bound else {}
        evaluator = self.evaluator if is_bound else self.graph.inputs.once(ReferenceValues).evaluator
        # The bound values come first, since the elements of one step may take different forms.
        bound = {node: option for node in elements if (option := hypothesis.get(node))}
        groups: dict[object, dict[StepNode, Option]] = {"bound": bound}
        for node in elements:
            for option in evaluator.iterate_options(node, hypothesis, "correct", "mistake"):
                # Each further sample that nothing supports would only add chance matches.
                if not option.samples or option.support:
                    groups.setdefault(option.key if node.step.over else option, {}).setdefault(node, option)
        for index, other in enumerate(self._alternatives if is_bound else ()):
            options = {node: option for node in elements if (option := other[node]) and not option.is_error}
            if all(option.support and not option.support.is_isolated for option in options.values()):
                groups["alternative", index] = options
        correct: NamedValues = []
        mistaken: NamedValues = []
        for key, options in groups.items():
            if (value := collect_value(elements, options)) is None or (key != "bound" and options == bound):
                continue
            if error := next((option for option in options.values() if option.is_error), None):
                is_named = error.kind == "mistake" and error.name is not None
                mistaken += (
                    [(error.name if is_named else UNLISTED, value)] if is_named or key == "bound" else []
                )
            else:
                correct.append((options[elements[0]].name, value))
        return correct or self._get_unsupported_values(name), mistaken

    def _get_unsupported_values(self, name: str) -> NamedValues:
        """Return the first correct value of the step `name`, whether or not the run holds it."""
        elements = self.graph.get_nodes(name)
        value = collect_value(elements, {node: self.get_correct_option(node) for node in elements})
        return [] if value is None else [(None, value)]

    def get_correct_option(self, node: StepNode) -> Option | None:
        """Return the first correct option of `node`, on the student's values of its parents."""
        return next(self.evaluator.iterate_options(node, self.hypothesis, "correct"), None)

    def find_records(self, *values: ArrayLike, rtol: float = 1e-6) -> list[RecordedArray]:
        """Return each recorded use of an array whose entries are those of one of `values`, within `rtol`."""
        return self.evaluator.records.find_uses(np.array([np.ravel(value) for value in values]), rtol)
