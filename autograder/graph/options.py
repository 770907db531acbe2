"""Evaluates the forms of a step on its parents' values, and attaches the evidence for each result."""

import inspect
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from autograder.graph.draws import Draws, enumerate_draws
from autograder.graph.edits import list_edited_forms
from autograder.graph.records import RecordIndex, Support, ValueSource, get_identity, to_array
from autograder.graph.samples import MIN_TESTABLE_SIZE, Sample, SampleFinder, limit_to_ends
from autograder.graph.steps import Form, FormKind
from autograder.graph.structure import DRAWS, RECORDED, StepGraph, StepNode
from autograder.model.answer import Answer
from autograder.trace.run import Array, Run, has_fraction

type Hypothesis = Mapping[StepNode, Option | None]
"""The option that each node takes. None where no form gives a value."""

MAX_ACCEPTED = 8
MAX_ACCEPTED_DISTANCE = 1e-4
"""Relative. A value that `accept` admits farther from the computed one does not confirm its parents."""
MAX_UNLISTED = 64
_EVALUATION_ERRORS = (ArithmeticError, IndexError, ValueError)
"""What a correct function raises on a student's degenerate values. It includes NumPy's LinAlgError."""


@dataclass(frozen=True, eq=False)
class Option:
    """One value that a node may have in the student's program."""

    kind: FormKind
    name: str | None
    """The name of `form`, or of the reading or mistake in the `Answer` that it returns."""
    value: Any
    support: Support | None = None
    form: Form | None = None
    """None for a recorded value that no form gives. Its kind is `unlisted`."""
    variant: int = 0
    """Its index among the results of `form` or, without one, among the values of its source."""
    parents: tuple[StepNode, ...] = ()
    samples: tuple[Sample, ...] = ()

    @property
    def is_error(self) -> bool:
        return self.kind != "correct"

    @cached_property
    def is_searchable(self) -> bool:
        """Whether `value` is a number, an array or a tuple of them, so that a run can hold it."""
        parts = self.value if isinstance(self.value, tuple) else (self.value,)
        return bool(parts) and all(to_array(part) is not None for part in parts)

    @property
    def source(self) -> ValueSource | None:
        """Where the run holds `value`."""
        return self.support.source if self.support else None

    def with_support(self, support: Support) -> Option:
        """Return this option with the student's own value, which `support` holds."""
        return Option(
            self.kind, self.name, support.value, support, self.form, self.variant, self.parents, self.samples
        )

    @property
    def key(self) -> tuple[Form | None, int]:
        """Equal for corresponding options of the elements of one step."""
        return self.form, self.variant


class Evaluator:
    """Computes options for the nodes of `graph`: on `records`, or on simulated draws if that is None."""

    def __init__(self, graph: StepGraph, records: RecordIndex | None) -> None:
        self.graph = graph
        self.records = records or RecordIndex(Run())
        self.evaluation_count = 0
        self._is_simulated = records is None
        self._options: dict[tuple[Any, ...], tuple[list[Option], list[Any]]] = {}
        """By node, form and the ids of the parents' values. Each entry keeps those values alive."""
        self._unlisted: dict[tuple[Any, ...], list[Option]] = {}

    @cached_property
    def _sample_finder(self) -> SampleFinder:
        return SampleFinder(self.records)

    def iterate_options(self, node: StepNode, hypothesis: Hypothesis, *kinds: FormKind) -> Iterator[Option]:
        """Yield the options of `kinds` that the forms of `node` give on the parents in `hypothesis`."""
        for form in self.graph.get_forms(node.step):
            # A correct form that returns an `Answer` gives mistakes too.
            if form.kind == "correct" or form.kind in kinds:
                yield from (
                    option for option in self.get_options(node, form, hypothesis) if option.kind in kinds
                )

    def get_options(self, node: StepNode, form: Form, hypothesis: Hypothesis) -> list[Option]:
        """Return the options of one `form`. There are none if a parent has no value in `hypothesis`."""
        parents = node.get_parents(form)
        values = [option.value for parent in parents if (option := hypothesis.get(parent))]
        if len(values) < len(parents):
            return []
        key = (node, form, *map(id, values))
        if key not in self._options:
            with np.errstate(all="ignore"):
                self._options[key] = list(self._evaluate_form(node, form, hypothesis, parents)), values
        return self._options[key][0]

    def find_counterpart(
        self, node: StepNode, option: Option | None, hypothesis: Hypothesis
    ) -> Option | None:
        """Return the option of `node` in this run that corresponds to `option` of another run."""
        if not option or not (option.is_error or option.form in node.step.forms):
            return None
        if option.form:
            options = self.get_options(node, option.form, hypothesis)
        else:
            options = [x for x in self.get_unlisted_options(node, option.value) if x.source == option.source]
        similar = [other for other in options if other.key == option.key]
        return next((other for other in similar if other.source == option.source), next(iter(similar), None))

    def discard_options(self, hypothesis: Hypothesis) -> None:
        """Free the cached options that were computed from values other than those in `hypothesis`."""
        current = {id(option.value) for option in hypothesis.values() if option}
        self._options = {key: x for key, x in self._options.items() if current.issuperset(key[2:])}

    def iterate_edited_options(self, node: StepNode, hypothesis: Hypothesis) -> Iterator[Option]:
        """Yield the options that generic edits of the default form of `node` give."""
        default = node.step.forms[0]
        if DRAWS in default.parameters:
            return
        # An integer step gives indices or sizes, which an edit could make large enough to exhaust memory.
        values = (
            option.value for option in self.get_options(node, default, hypothesis) if option.is_searchable
        )
        if not any(isinstance(value, tuple) or np.asarray(value).dtype.kind == "f" for value in values):
            return
        for form in list_edited_forms(default):
            yield from (
                option for option in self.get_options(node, form, hypothesis) if option.kind == "unlisted"
            )

    def get_unlisted_options(self, node: StepNode, template: Any) -> list[Option]:
        """Return the recorded values that could stand for `node`, whose correct value is like `template`."""
        array = to_array(template)
        if array is None:
            return []
        key = (node.step, np.shape(template))
        if key not in self._unlisted:
            variants: defaultdict[ValueSource, Iterator[int]] = defaultdict(itertools.count)
            self._unlisted[key] = [
                Option("unlisted", None, support.value, support, variant=next(variants[support.source]))
                for support in self._find_similar(node, template, array)
            ]
        return self._unlisted[key]

    def _get_arguments(self, node: StepNode, form: Form, hypothesis: Hypothesis) -> dict[str, Any]:
        """Return the value of each parameter of `form`, except `draws`."""

        def get_value(source: StepNode | list[StepNode]) -> Any:
            if isinstance(source, list):
                return [get_value(element) for element in source]
            option = hypothesis[source]
            return option and option.value

        sources = {name: get_value(node.sources[name]) for name in form.parameters if name in node.sources}
        return {RECORDED: self._get_recorded, **node.constants, **sources}

    def _get_recorded(self, *shape: int) -> Array:
        return self.records.get_stack(shape).values.copy()

    def _evaluate_form(
        self, node: StepNode, form: Form, hypothesis: Hypothesis, parents: tuple[StepNode, ...]
    ) -> Iterator[Option]:
        arguments = self._get_arguments(node, form, hypothesis)

        def call_form(draws: Draws | None) -> list[Any]:
            self.evaluation_count += 1
            available = {DRAWS: draws, **arguments}
            try:
                result = form.function(**{name: available[name] for name in form.function_parameters})
                return list(result) if inspect.isgenerator(result) else [result]
            except _EVALUATION_ERRORS:
                # Without a student's values, the error is in the reference.
                if self._is_simulated or not (parents or DRAWS in form.parameters):
                    raise
                return []

        evaluations: Iterable[tuple[list[Any], list[Sample]]]
        if DRAWS not in form.parameters:
            evaluations = [(call_form(None), [])]
        elif self._is_simulated:
            evaluations = enumerate_draws(
                call_form, np.random.default_rng([node.index, *node.step.name.encode()])
            )
        else:
            evaluations = enumerate_draws(call_form, self._sample_finder)
        variant = 0
        for results, samples in evaluations:
            for result in results:
                for kind, name, value in self._expand_answer(form, result):
                    option = Option(kind, name, value, None, form, variant, parents, tuple(samples))
                    yield from self._attach_support(node, option, arguments) if value is not None else ()
                    variant += 1

    def _expand_answer(self, form: Form, result: Any) -> list[tuple[FormKind, str | None, Any]]:
        if not isinstance(result, Answer):
            return [(form.kind, form.name, result)]
        correct = result.get_correct_values(self.graph.inputs.readings)
        return [
            *((form.kind, name or form.name, value) for name, value in correct),
            *(("mistake", name, value) for name, value in result.get_mistaken_values()),
        ]

    def _attach_support(self, node: StepNode, option: Option, arguments: dict[str, Any]) -> Iterator[Option]:
        """Yield `option` with each recorded value that matches it, or unchanged if there is none."""
        # Nothing reads the support of a plain reference function that no step depends on.
        if self._is_simulated or not (node.children or node.step.name in self.graph.declared):
            yield option
            return
        supports = [_get_sample_support(option) or self.records.find_support(node.step, option.value)]
        if option.form and option.form.accept:
            supports += self._find_accepted(node, option.form, option.value, arguments)
        distinct = {support.identity: support for support in reversed(supports) if support}
        for support in reversed(distinct.values()):
            yield option.with_support(support)
        if not distinct:
            yield option

    def _find_accepted(
        self, node: StepNode, form: Form, value: Any, arguments: dict[str, Any]
    ) -> list[Support]:
        expected = to_array(value)
        if expected is None or not expected.ndim or form.accept is None:
            raise TypeError(
                f"`accept` needs an array, but step `{node.step.name}` gives {type(value).__name__}"
            )
        stack = self.records.get_stack(expected.shape, node.step.convert)
        if not stack.records:
            return []
        self.evaluation_count += 1
        candidates = stack.values.reshape(-1, *np.shape(value)).copy()
        is_accepted = form.accept(candidates, **{name: arguments[name] for name in form.accept_parameters})
        close: list[Support] = []
        distant: list[Support] = []
        for index in limit_to_ends(np.flatnonzero(is_accepted).tolist(), MAX_ACCEPTED):
            support = self.records.get_support(value, stack, index)
            if np.abs(stack.values[index] - expected).max() > MAX_ACCEPTED_DISTANCE * np.abs(expected).max():
                distant.append(replace(support, is_isolated=True))
            else:
                close.append(support)
        return close + distant

    def _find_similar(self, node: StepNode, template: Any, array: Array) -> Iterator[Support]:
        records = self.records
        if not array.ndim:
            for record in limit_to_ends(records.get_scalar_records(), MAX_UNLISTED):
                yield Support(record.value, records.get_source(record), record.value)
            return
        shapes = [array.shape]
        if array.ndim == 1 and any(DRAWS in form.parameters for form in node.step.forms):
            # A sample of the wrong size is still the student's sample.
            lengths = [
                length for length in records.get_vector_lengths() if MIN_TESTABLE_SIZE <= length != len(array)
            ]
            shapes += [(length,) for length in lengths[:2]]
        for shape in shapes:
            stack = records.get_stack(shape, node.step.convert)
            slices = list(range(stack.whole_count, len(stack.records)))
            for index in (
                limit_to_ends(list(range(stack.whole_count)), MAX_UNLISTED) + slices[: MAX_UNLISTED // 4]
            ):
                values = stack.values[index].copy()
                if np.asarray(template).dtype.kind in "biu":
                    if has_fraction(values) or not np.ptp(values):
                        continue
                    values = values.astype(int)
                value = values.reshape(np.shape(template)) if shape == array.shape else values
                yield Support(value, records.get_source(stack.records[index]), get_identity(values))


def _get_sample_support(option: Option) -> Support | None:
    """Return the support of a value that is itself a sample which the program held."""
    for sample in option.samples:
        if sample.is_observed and np.array_equal(sample.values, np.asarray(to_array(option.value))):
            identity = get_identity(sample.values.astype(float))
            return Support(option.value, sample.source, identity, is_isolated=True)
    return None
