"""What an assignment's reference module may import. docs/author/api.md documents each name."""

from autograder.checks.case import Case
from autograder.checks.pytest_fixture import SubmissionUnderTest
from autograder.checks.steps import judge_steps
from autograder.graph.binding import Binding, BoundValue
from autograder.graph.draws import Draws
from autograder.graph.steps import Step, step
from autograder.matching import plot_data, symbols
from autograder.matching.labels import find_last_keyword
from autograder.matching.search import Matches, make_tolerance_predicate
from autograder.model.answer import Answer, Inputs
from autograder.model.candidate import Candidate
from autograder.model.strict import Strict
from autograder.model.verdict import Verdict, doubt, get_source_details, right, wrong
from autograder.tables.numbers import Numbers, UnreadableNumbers, read_numbers
from autograder.trace.run import Array, PlotAxes, RecordedArray, Run, Series

__all__ = [
    "Answer",
    "Array",
    "Binding",
    "BoundValue",
    "Candidate",
    "Case",
    "Draws",
    "Inputs",
    "Matches",
    "Numbers",
    "PlotAxes",
    "RecordedArray",
    "Run",
    "Series",
    "Step",
    "Strict",
    "SubmissionUnderTest",
    "UnreadableNumbers",
    "Verdict",
    "doubt",
    "find_last_keyword",
    "get_source_details",
    "judge_steps",
    "make_tolerance_predicate",
    "plot_data",
    "read_numbers",
    "right",
    "step",
    "symbols",
    "wrong",
]
