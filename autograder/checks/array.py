"""A number, or an array of numbers, within a tolerance."""

from typing import Any, Literal

from pydantic import Field

from autograder.checks.comparers import (
    Comparer,
    compare_entries,
    compare_in_any_order,
    describe_array_difference,
)
from autograder.checks.value import ValueCheck
from autograder.trace.run import Array


class ArrayCheck(ValueCheck):
    kind: Literal["scalar", "array"]
    any_order: bool = Field(False, description="The entries of a list may come in any order")

    def get_comparer(self) -> Comparer:
        return compare_in_any_order if self.any_order else compare_entries

    def describe_difference(self, expected: Any, values: Array) -> str:
        return describe_array_difference(self.get_target(expected), values, self.tolerance)
