"""Resolves the parameter names of a reference module's steps into an acyclic graph."""

import difflib
import graphlib
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from types import ModuleType
from typing import Any

from autograder.graph.steps import Form, Step
from autograder.model.answer import Inputs

DRAWS, RECORDED = "draws", "recorded"
"""The inputs through which a form reads the student's run."""


class GraphError(ValueError):
    """The steps of a reference module do not form a valid graph."""


@dataclass(eq=False)
class StepNode:
    """A step or, for a step with `over`, one of its elements."""

    step: Step
    index: int
    loop_value: Any
    sources: dict[str, StepNode | list[StepNode]] = field(default_factory=dict)
    """By parameter name: the node, or all elements of a step, whose value the parameter receives."""
    constants: dict[str, Any] = field(default_factory=dict)
    """By parameter name: the values that are the same for every student."""
    children: list[StepNode] = field(default_factory=list)
    _parents_by_form: dict[Form | None, tuple[StepNode, ...]] = field(default_factory=dict)

    @property
    def key(self) -> tuple[str, int]:
        """Equal for corresponding nodes of the graphs of different inputs."""
        return self.step.name, self.index

    @property
    def description(self) -> str:
        variable = self.step.loop_variable
        return (
            f"{self.step.description} for {variable} {self.loop_value}" if variable else self.step.description
        )

    def get_parents(self, form: Form | None = None) -> tuple[StepNode, ...]:
        """Return the nodes that `form` depends on or, by default, those that any form depends on."""
        if form not in self._parents_by_form:
            sources = (self.sources.get(name, []) for name in (form.parameters if form else self.sources))
            self._parents_by_form[form] = tuple(
                parent for source in sources for parent in (source if isinstance(source, list) else [source])
            )
        return self._parents_by_form[form]


def find_steps(reference: ModuleType) -> dict[str, Step]:
    """Return the steps that `reference` and its submodules declare, by name."""
    steps: dict[str, Step] = {}
    submodules = [
        module for name, module in list(sys.modules.items()) if name.startswith(f"{reference.__name__}.")
    ]
    for module in (reference, *submodules):
        for value in vars(module).values():
            if isinstance(value, Step) and steps.setdefault(value.name, value) is not value:
                raise GraphError(f"two steps are named `{value.name}`")
    return steps


class StepGraph:
    """The steps of `inputs.reference`, with their dependencies resolved against `inputs`."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.declared = find_steps(inputs.reference)
        self.nodes: list[StepNode] = []
        """The nodes of the declared steps and of their dependencies, parents first."""
        self._elements: dict[str, list[StepNode]] = {}
        self._data_names = {PurePath(name).stem: name for name in inputs.data}
        dependencies = {name: self._get_declared_parents(step) for name, step in self.declared.items()}
        try:
            order = list(graphlib.TopologicalSorter(dependencies).static_order())
        except graphlib.CycleError as error:
            raise GraphError(f"the steps depend on each other: {' -> '.join(error.args[1])}") from None
        for name in order:
            self._add_step(self.declared[name])

    def get_nodes(self, name: str) -> list[StepNode]:
        """Return the elements of the step `name`. A plain reference function is a step with no parents."""
        if name not in self._elements:
            function = getattr(self.inputs.reference, name, None)
            if not callable(function) or isinstance(function, Step):
                raise GraphError(f"`{name}` is not a step or a function of the reference module")
            form = Form("correct", None, lambda inputs: inputs.once(function))
            self._elements[name] = [StepNode(Step(name, [form]), 0, None, constants={"inputs": self.inputs})]
        return self._elements[name]

    def is_connected(self, name: str) -> bool:
        """Return True if `name` is a declared step, or a plain function that one depends on."""
        return any(node.step.name == name for node in self.nodes)

    def uses_draws(self, name: str) -> bool:
        """Return True if the step `name` derives from the student's random numbers."""
        return any(DRAWS in form.parameters for node in self.get_ancestry([name]) for form in node.step.forms)

    def get_forms(self, step: Step) -> list[Form]:
        """Return the forms of `step`, without the readings that the rubric does not accept."""
        readings = self.inputs.readings
        return [f for f in step.forms if f.kind != "correct" or f.name is None or f.name in readings]

    def get_ancestry(self, names: Iterable[str]) -> list[StepNode]:
        """Return the nodes of the steps `names` and of all that they depend on, parents first."""
        visited: dict[StepNode, None] = {}

        def visit_node(node: StepNode) -> None:
            if node not in visited:
                for parent in node.get_parents():
                    visit_node(parent)
                visited[node] = None

        for name in names:
            for node in self.get_nodes(name):
                visit_node(node)
        return list(visited)

    def _get_declared_parents(self, step: Step) -> list[str]:
        names = (step.aliases.get(name, name) for form in step.forms for name in form.parameters)
        return [name for name in names if name in self.declared and name != step.loop_variable]

    def _add_step(self, step: Step) -> None:
        loop_values: Any = [None]
        if step.loop_parameter:
            loop_values = getattr(self.inputs.parameters, step.loop_parameter, None)
            if not isinstance(loop_values, (list, tuple)) or not loop_values:
                raise GraphError(
                    f"step `{step.name}` has over={step.over!r}, so the rubric needs a non-empty list "
                    f"`{step.loop_parameter}` under `parameters`"
                )
        self._elements[step.name] = [StepNode(step, index, value) for index, value in enumerate(loop_values)]
        for node in self._elements[step.name]:
            for parameter in dict.fromkeys(name for form in step.forms for name in form.parameters):
                self._resolve_parameter(node, parameter)
            for parent in dict.fromkeys(node.get_parents()):
                parent.children.append(node)
            self.nodes.append(node)

    def _resolve_parameter(self, node: StepNode, parameter: str) -> None:
        inputs, step = self.inputs, node.step
        name = step.aliases.get(parameter, parameter)
        built_in = {"inputs": inputs, "parameters": inputs.parameters, "data": inputs.data}
        if name == step.loop_variable:
            node.constants[parameter] = node.loop_value
        elif name in self.declared:
            elements, parent = self._elements[name], self.declared[name]
            is_aligned = parent.loop_parameter == step.loop_parameter
            node.sources[parameter] = (
                elements[node.index] if is_aligned else elements if parent.over else elements[0]
            )
        elif name in vars(inputs.parameters):
            node.constants[parameter] = getattr(inputs.parameters, name)
        elif name in self._data_names:
            node.constants[parameter] = inputs.data[self._data_names[name]]
        elif name in built_in:
            node.constants[parameter] = built_in[name]
        elif name not in (DRAWS, RECORDED):
            node.sources[parameter] = self._add_function(name, step)

    def _add_function(self, name: str, dependent: Step) -> StepNode:
        try:
            node = self.get_nodes(name)[0]
        except GraphError:
            known = [*self.declared, *vars(self.inputs.parameters), *self._data_names, DRAWS, RECORDED]
            suggestion = "".join(
                f"; did you mean `{match}`?" for match in difflib.get_close_matches(name, known, 1)
            )
            raise GraphError(
                f"`{name}` in step `{dependent.name}` is not a step, a parameter or a data file{suggestion}"
            ) from None
        if node not in self.nodes:
            self.nodes.append(node)
        return node


def get_graph(inputs: Inputs) -> StepGraph:
    """Return the graph of `inputs`, which is built on first use."""
    return inputs.once(StepGraph)
