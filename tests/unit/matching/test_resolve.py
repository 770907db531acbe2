"""The rules of evidence, on runs that are built in memory."""

import numpy as np
import pytest

from autograder.checks.array import ArrayCheck
from autograder.matching.evidence import RunEvidence
from autograder.matching.resolve import resolve_value
from autograder.matching.search import make_tolerance_predicate
from autograder.trace.run import RunError
from tests.support.runs import make_run

SPREAD, VARIANCE, OTHER_ANSWER = 2.908837, 8.461333, 1.028429
QUERY = ArrayCheck(kind="scalar", answer="spread", labels=("spread",), unless=("error",)).build_query()


def get_outcome(run, starter=None, follows_error=False):
    starter_evidence = RunEvidence(starter or make_run(), list, None)
    evidence = RunEvidence(run, lambda: [SPREAD, OTHER_ANSWER], starter_evidence)
    correct = [(None, SPREAD)]
    verdict = resolve_value(QUERY, evidence, correct, [("variance", VARIANCE)], correct, follows_error)
    return verdict.mistake or verdict.outcome


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (["2.908837"], "right"),
        (["spread = 2.9"], "right"),
        ([("s", SPREAD)], "right"),
        (["spread 8.461333"], "variance"),
        ([("s", SPREAD), "spread 8.461333"], "variance"),
        (["spread: 2.5261"], "wrong"),
        ([("spread", 8.118)], "wrong"),
        (["8.118"], "doubt"),
        (["spread: 2.92047"], "doubt"),
        (["spread: 3"], "doubt"),
        (["spread: 2.908837", "spread: 8.118"], "doubt"),
        ([("s", SPREAD), "spread: 3.908837"], "doubt"),
        (["spread: 2.908837", "spread: 1.028429"], "right"),
        ([f"{index * 3e-4:.4f}" for index in range(9000, 10_000)], "doubt"),
    ],
)
def test_scalar_verdict(events, expected):
    assert get_outcome(make_run(*events)) == expected


def test_starter_result_earns_nothing():
    assert get_outcome(make_run("2.908837"), starter=make_run("2.908837")) == "wrong"


def test_crash_without_result_is_wrong():
    assert get_outcome(make_run(("x", 1.5), problems=[RunError("NameError", "NameError: y")])) == "wrong"


def test_unexplained_value_after_earlier_error_needs_review():
    assert get_outcome(make_run("spread: 2.5261"), follows_error=True) == "doubt"


def test_long_vector_is_found_among_many_printed_numbers():
    values = np.sin(np.arange(600))
    search = RunEvidence(make_run(*(f"{x:.5f}" for x in values)), list, None).get_search((40,))
    expected = values[100:140]
    matches = [
        search.find_matches(make_tolerance_predicate(x, 1e-9)) for x in (expected, np.r_[expected[:-1], 2])
    ]
    assert [[candidate.line for candidate in groups.reported] for groups in matches] == [[101], []]
