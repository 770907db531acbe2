import json
from datetime import datetime

import pytest
import yaml

from autograder.model.late_policy import LatePolicy
from autograder.model.report import Identity
from autograder.platforms.discover import discover_submissions
from autograder.platforms.gradescope.metadata import read_identity
from autograder.platforms.gradescope.results import format_results_json
from tests.support.synthetic_reports import make_item, make_report

POLICY = LatePolicy(due="2027-01-01 23:59 -08:00", percent_per_day=10)
ITEMS = [
    make_item("a", 6.0, 6.0),
    make_item("b", None, 4.0, manual=True),
    make_item("c", 1.0, 1.0, extra_credit=True),
]


def make_assignment(day):
    return {"assignment": {"due_date": f"2027-01-{day:02}T23:59:00.000000-08:00"}}


@pytest.mark.parametrize(
    ("fields", "penalty"),
    [
        ({}, 5),
        (make_assignment(4) | {"users": []}, 2),
        (make_assignment(4) | {"users": [{"name": "A"}, make_assignment(5)]}, 1),
        (make_assignment(4) | {"users": [make_assignment(9)]}, 0),
        ({"created_at": None}, 0),
    ],
)
def test_penalty_counts_from_the_students_own_due_date(tmp_path, fields, penalty):
    (tmp_path / "metadata.json").write_text(
        json.dumps({"created_at": "2027-01-06T09:00:00.365935-08:00"} | fields)
    )
    report = make_report(items=ITEMS, identity=read_identity(tmp_path / "metadata.json"), late_policy=POLICY)
    results = json.loads(format_results_json(report))
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 7 - penalty
    assert sum(test["max_score"] for test in results["tests"]) == 6
    late_tests = [(test["name"], test["visibility"]) for test in results["tests"][2:]]
    assert late_tests == [("Late penalty", "after_published")] * bool(penalty)


SUBMITTED_AT = datetime.fromisoformat("2027-01-06T09:00:00-08:00")


@pytest.mark.parametrize(
    ("score", "floor_percent", "remainder"),
    [
        (2.0, 0, "up to 3 more, but not below a total of 0."),
        (6.0, 70, "up to 3 more, but not below a total of 7."),
    ],
)
def test_penalty_that_automatic_points_do_not_cover_awaits_a_ta(score, floor_percent, remainder):
    report = make_report(
        items=[make_item("a", score, 6.0), make_item("b", None, 4.0, manual=True)],
        identity=Identity(submitted_at=SUBMITTED_AT),
        late_policy=POLICY.model_copy(update={"floor_percent": floor_percent}),
    )
    late_test = json.loads(format_results_json(report))["tests"][-1]
    assert late_test["name"] == "Awaiting a TA: Late penalty"
    assert late_test["output"].endswith(remainder)


@pytest.mark.parametrize("due_at", [datetime.fromisoformat("2027-01-09T23:59:00-08:00"), None])
def test_export_gives_the_due_date_that_the_autograder_stored(tmp_path, due_at):
    report = make_report(items=ITEMS, identity=Identity(submitted_at=SUBMITTED_AT, due_at=due_at))
    record = {
        ":submitters": [{":sid": "001"}],
        ":results": json.loads(format_results_json(report)),
        ":history": [{":results": {"extra_data": {"due_at": "2020-01-01T00:00:00Z"}}}],
        ":created_at": "2027-01-06 17:00:00.861687000 Z",
    }
    (tmp_path / "submission_metadata.yml").write_text(yaml.dump({"submission_1": record}, sort_keys=False))
    (tmp_path / "submission_1").mkdir()
    (tmp_path / "submission_1/main.py").write_text("print(1)")
    (entry,) = discover_submissions(tmp_path, {}).entries
    assert (entry.identity.submitted_at, entry.identity.due_at) == (SUBMITTED_AT, due_at)
