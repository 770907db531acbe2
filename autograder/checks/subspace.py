"""A subspace, by any basis of it."""

from functools import partial
from typing import Any, Literal

from pydantic import Field

from autograder.checks.comparers import Comparer, compare_subspaces, to_numbers
from autograder.checks.value import ValueCheck
from autograder.model.candidate import Candidate
from autograder.trace.run import Array


class SubspaceCheck(ValueCheck):
    """The reference gives a basis as columns. A student's may be columns or rows."""

    kind: Literal["subspace"]
    orthonormal: bool = Field(False, description="The basis must be orthonormal")

    def get_target(self, expected: Any) -> Array:
        return to_numbers(expected).reshape(len(expected), -1).T

    def diagnose_candidate(self, expected: Any, candidate: Candidate) -> None:
        """A relation to one basis says nothing about the subspace."""

    def get_comparer(self) -> Comparer:
        return partial(compare_subspaces, orthonormal=self.orthonormal)
