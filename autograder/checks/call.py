"""Calls a student's function on hidden arguments, and compares its results with the reference's."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from pydantic import Field

from autograder.checks.call_results import CallTolerance, describe_difference, truncate_repr
from autograder.checks.case import Case
from autograder.checks.function_check import FunctionCheck
from autograder.checks.remote.callbacks import CountedFunction
from autograder.checks.remote.connection import CALL_SECONDS
from autograder.checks.remote.proxy import to_plain_data
from autograder.guest import codec
from autograder.matching.resolve import NEAR_MISS
from autograder.model.answer import Answer, Inputs, NamedValues
from autograder.model.verdict import CheckAborted, Verdict, doubt, right, wrong

MAX_EXTRA_DRAWS = 200


@dataclass(frozen=True)
class ReferenceCall:
    """One draw of arguments, with the correct and the mistaken results of the reference."""

    arguments: tuple[Any, ...]
    correct: NamedValues
    mistakes: NamedValues

    def get_values(self, name: str | None) -> list[Any]:
        """Return the results for the reading or mistake `name`, or the default result if it is not listed."""
        listed_values = [value for value_name, value in self.correct + self.mistakes if value_name == name]
        return listed_values or [self.correct[0][1]]


class CallCheck(FunctionCheck):
    kind: Literal["call"]
    function: str = Field(pattern=r"^[^\W\d]\w*$", description="The student's function")
    arguments: str = Field(description="The reference function that draws a tuple of arguments")
    reference: str | None = Field(None, description="The function to compare with, if it has another name")
    scenario: str | None = Field(
        None,
        description="A reference function that uses the function or class on the arguments",
    )
    max_evaluations: int | None = Field(
        None, ge=0, description="The limit for each function in the arguments"
    )
    point_size: int | None = Field(
        1, ge=1, description="How many numbers one evaluation takes. With `null`, each call counts once"
    )
    calls: int = Field(5, ge=1, le=100)
    seconds: float = Field(CALL_SECONDS, gt=0, description="Processor time for each call")
    rtol: float = Field(1e-6, ge=0)
    atol: float = Field(1e-12, ge=0)
    hidden_runs: bool = Field(False, description="Call it again with the hidden runs' data files")

    def list_functions(self) -> Iterator[tuple[str, str]]:
        yield "arguments", self.arguments
        yield ("reference", self.reference) if self.reference else ("function", self.function)
        if self.scenario:
            yield "scenario", self.scenario

    def try_reference(self, inputs: Inputs) -> None:
        """Call the reference once. Raise an exception if it fails, or if its values cannot be sent."""
        trial = self.draw(inputs, np.random.default_rng(0))
        codec.encode_value([trial.correct, trial.mistakes])
        if not self.scenario:
            codec.encode_value(trial.arguments, lambda value: ("callback",) if callable(value) else None)

    def _copy_arguments(self, arguments: tuple[Any, ...]) -> list[Any]:
        """Return a copy of `arguments` for one call by a student, with the limit on evaluations."""
        return [
            CountedFunction(argument, self.max_evaluations, self.point_size)
            if callable(argument) and self.max_evaluations is not None
            else argument
            for argument in copy.deepcopy(arguments)
        ]

    def _call_student(self, case: Case, arguments: tuple[Any, ...]) -> Any:
        if not self.scenario:
            result = case.call(self.function, *self._copy_arguments(arguments), seconds=self.seconds)
            return to_plain_data(result, self.function)
        case.remote.reset_state()
        case.remote.set_time_limit(self.seconds)
        scenario = getattr(case.inputs.reference, self.scenario)
        function = getattr(case.program, self.function)
        try:
            return to_plain_data(scenario(function, *self._copy_arguments(arguments)), self.function)
        except CheckAborted, codec.NotSerializable, MemoryError:
            raise
        except Exception as error:  # It ran with the reference's own function, on the same arguments.
            note = f"{self.scenario} raised {type(error).__name__}: {error}."
            reason = f"{self.function} gives a result that cannot be used as the handout describes."
            raise CheckAborted(wrong(reason, note=note)) from error

    def draw(self, inputs: Inputs, rng: np.random.Generator) -> ReferenceCall:
        """Draw arguments from `rng`, and call the reference function on a copy of them."""
        arguments = getattr(inputs.reference, self.arguments)(inputs, rng)
        if not isinstance(arguments, tuple):
            raise TypeError(
                f"{self.arguments} must return a tuple of arguments, got {type(arguments).__name__}"
            )
        function = getattr(inputs.reference, self.reference or self.function)
        if self.scenario:
            function = partial(getattr(inputs.reference, self.scenario), function)
        result = function(*copy.deepcopy(arguments))
        answer = result if isinstance(result, Answer) else Answer(result)
        correct = answer.get_correct_values(inputs.readings)
        if not correct:
            raise ValueError(
                f"{self.reference or self.function} gives no value under the rubric's `readings`"
            )
        return ReferenceCall(arguments, correct, answer.get_mistaken_values())

    def draw_calls(self, inputs: Inputs, seed: int) -> list[ReferenceCall]:
        """Return `calls` draws from `seed`, plus any later draw that exposes a mistake which those miss."""
        rng = np.random.default_rng(seed)
        reference_calls = [self.draw(inputs, rng) for _ in range(self.calls)]
        unexposed = self.find_unexposed_mistakes(reference_calls)
        for _ in range(MAX_EXTRA_DRAWS):
            if not unexposed:
                break
            call = self.draw(inputs, rng)
            if exposed := unexposed & self._find_exposed_mistakes(call):
                reference_calls.append(call)
                unexposed -= exposed
        return reference_calls

    def find_unexposed_mistakes(self, reference_calls: list[ReferenceCall]) -> set[str]:
        """Return the names of the mistakes that would pass all of `reference_calls`."""
        listed_names = {name for call in reference_calls for name, _ in call.mistakes if name}
        return listed_names.difference(*map(self._find_exposed_mistakes, reference_calls))

    def _find_exposed_mistakes(self, call: ReferenceCall) -> set[str]:
        exact = CallTolerance(self.rtol, self.atol)
        return {
            name
            for name, _ in call.mistakes
            if name
            and all(describe_difference(r, x, exact) for x in call.get_values(name) for _, r in call.correct)
        }

    @property
    def seed_purpose(self) -> str:
        return f"call {self.function} {self.arguments}"

    def judge_calls(self, case: Case) -> Verdict:
        seed = case.assignment.derive_seed(self.seed_purpose, case.run_index)
        returned_values: list[tuple[ReferenceCall, Any]] = []
        for call in case.inputs.once(_draw_calls, self, seed):
            try:
                returned_values.append((call, self._call_student(case, call.arguments)))
            except CheckAborted as aborted:
                return aborted.add_staff_note(f"Arguments: {truncate_repr(call.arguments)}")
        return self._compare_results(returned_values)

    def _compare_results(self, returned_values: list[tuple[ReferenceCall, Any]]) -> Verdict:
        """Return the verdict on `returned_values`. A single reading or mistake must explain every call."""
        exact, near_miss = CallTolerance(self.rtol, self.atol), CallTolerance(self.rtol, self.atol, NEAR_MISS)

        def find_mismatches(
            name: str | None, tolerance: CallTolerance
        ) -> Iterator[tuple[ReferenceCall, Any, str | None]]:
            for call, found in returned_values:
                differences = [
                    describe_difference(value, found, tolerance) for value in call.get_values(name)
                ]
                if all(differences):
                    yield call, found, differences[0]

        readings = list(dict.fromkeys(name for call, _ in returned_values for name, _ in call.correct))
        for reading in readings:
            if not any(find_mismatches(reading, exact)):
                return right(reading=reading)
        call, found, difference = next(find_mismatches(readings[0], exact))
        details = {
            "expected": truncate_repr(call.get_values(readings[0])[0]),
            "found": truncate_repr(found),
            "note": f"{difference} Arguments: {truncate_repr(call.arguments)}",
        }
        for mistake in dict.fromkeys(name for call, _ in returned_values for name, _ in call.mistakes):
            if not any(find_mismatches(mistake, exact)):
                return wrong(f"{self.function} returns a wrong result.", mistake=mistake, **details)
        if any(not any(find_mismatches(reading, near_miss)) for reading in readings):
            return doubt(f"{self.function} is nearly right, but differs in shape or precision.", **details)
        return wrong(
            f"{self.function} returns {'nothing' if found is None else 'a wrong result'}.", **details
        )


def _draw_calls(inputs: Inputs, check: CallCheck, seed: int) -> list[ReferenceCall]:
    return check.draw_calls(inputs, seed)
