"""Decisions survive a damaged log, a full disk, and changes to item ids and titles."""

import errno
import os
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.results import publish
from autograder.results.current_grades import read_current_reports
from autograder.results.decisions import Decision, Decisions, append_decision, get_decisions_path
from autograder.results.gradebook import Gradebook
from autograder.results.item_changes import find_orphaned_items
from autograder.results.output_directory import OutputDirectory
from autograder.review.app import create_app
from tests.support.synthetic_reports import make_item, make_report, publish_reports


def regrade_items(root, items, **report_fields):
    """Publish `items`, written as "id:title id:title", with 4 points each. Return the resulting scores."""
    results = [make_item(item.split(":")[0], 4.0, title=item.split(":")[1]) for item in items.split()]
    output_directory = publish_reports(root, [make_report(items=results, **report_fields)])
    return [item.score for item in output_directory.read_report("s001").items]


def decide_item(root, item_id, score):
    Gradebook(OutputDirectory(root)).decide_item(item_id, {"s001": None}, score, "Comment.", "ta1")


def export_scores(root):
    return [item.score for item in next(read_current_reports(OutputDirectory(root))).items]


def raise_disk_full(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.mark.parametrize("has_title", [True, False])
@pytest.mark.parametrize(
    ("rubrics", "expected"),
    [
        (["a:A b:B", "x:A b:B"], [0, 4]),
        (["a:A b:B", "b:A a:B"], [0, 4]),
        (["a:A b:B", "b:B a:A"], [4, 0]),
        (["a:A b:B", "a:Edited b:B"], [0, 4]),
        (["a:A b:B", "a:Edited b:Too c:New"], [0, 4, 4]),
        (["a:A b:B", "a:B b:B"], [0, 4]),
        (["a:A b:B", "a:Edited b:B", "x:Edited b:B", "a:A b:B"], [None, 4]),
        (["a:A b:B", "a:Edited b:B", "x:Edited b:B"], [0, 4]),
        (["a:A b:B", "a:New b:A c:B"], [4, 0, 4]),
        (["a:A b:B", "x:Edited b:B"], [None, 4]),
        (["a:A b:B", "b:Edited a:B"], [None, 4]),
        (["a:A b:B", "b:Edited a:Too"], [None, None]),
        (["a:A b:B", "a:B"], [4]),
        (["a:A b:B", "b:B", "a:A b:B"], [0, 4]),
        (["a:A b:B", "b:B", "a:Other b:B"], [None, 4]),
        (["a:Same b:Same", "b:Same a:Same"], [None, None]),
        (["a:Same b:Same", "a:Same b:Edited"], [0, 4]),
        (["a:Same b:Same", "a:Same b:Same c:New"], [0, 4, 4]),
    ],
)
def test_decision_follows_its_item(tmp_path, has_title, rubrics, expected):
    regrade_items(tmp_path, rubrics[0])
    if has_title:
        decide_item(tmp_path, "a", 0.0)
    else:
        fields = {"item": "a", "score": 0, "max_score": 4, "by": "ta1", "at": datetime.now(UTC)}
        append_decision(OutputDirectory(tmp_path), Decision(**fields, students={"s001": "first"}))
        regrade_items(tmp_path, rubrics[0])
    for rubric in rubrics[1:]:
        scores = regrade_items(tmp_path, rubric)
    log = (tmp_path / "decisions.jsonl").read_bytes()
    assert scores == export_scores(tmp_path) == regrade_items(tmp_path, rubrics[-1]) == expected
    assert (tmp_path / "decisions.jsonl").read_bytes() == log


def test_decision_on_removed_item_is_listed(tmp_path):
    regrade_items(tmp_path, "a:A b:B")
    decide_item(tmp_path, "a", 0.0)
    regrade_items(tmp_path, "b:B")
    assert find_orphaned_items(Decisions.load(OutputDirectory(tmp_path)), "s001", [("b", "B")]) == ["a"]


@pytest.mark.parametrize("line_count", [None, 0, 1, 2, 3, 4, 5])
@pytest.mark.parametrize("partial_length", [0, 20])
def test_truncated_log_is_restored_from_reports(tmp_path, line_count, partial_length):
    regrade_items(tmp_path, "a:A b:B")
    for item_id, score in [("a", 1.0), ("b", 2.0), ("a", 0.0), ("b", None)]:
        decide_item(tmp_path, item_id, score)
    regrade_items(tmp_path, "b:A a:B")
    path = tmp_path / "decisions.jsonl"
    lines = path.read_bytes().splitlines(keepends=True)
    path.unlink()
    if line_count is not None:
        path.write_bytes(b"".join(lines[:line_count]) + lines[line_count][:partial_length])
    assert export_scores(tmp_path) == regrade_items(tmp_path, "b:A a:B") == [0, 4]
    OutputDirectory(tmp_path).get_report_path("s001").unlink()
    assert regrade_items(tmp_path, "b:A a:B") == [0, 4]


def test_restored_stale_decision_stays_stale(tmp_path):
    regrade_items(tmp_path, "a:A")
    decide_item(tmp_path, "a", 1.0)
    regrade_items(tmp_path, "a:A", fingerprint="second")
    get_decisions_path(OutputDirectory(tmp_path)).unlink()
    assert regrade_items(tmp_path, "a:A", fingerprint="second") == [None]


def test_new_decision_supersedes_one_from_a_fast_clock(tmp_path):
    regrade_items(tmp_path, "a:A")
    fields = {"item": "a", "score": 0, "max_score": 4, "by": "ta1", "at": "2999-01-01T00:00:00Z"}
    append_decision(OutputDirectory(tmp_path), Decision(**fields, students={"s001": "first"}))
    regrade_items(tmp_path, "a:A")
    decide_item(tmp_path, "a", 2.0)
    assert export_scores(tmp_path) == [2]


@pytest.mark.parametrize(
    ("module", "function", "exit_code", "status_code", "message", "expected"),
    [(os, "fsync", 1, 500, "was not stored", 4), (publish, "write_atomically", 0, 200, "was stored", 1)],
)
def test_full_disk_is_reported_truthfully(
    tmp_path, monkeypatch, caplog, module, function, exit_code, status_code, message, expected
):
    regrade_items(tmp_path, "a:A b:B")
    monkeypatch.setattr(module, function, raise_disk_full)
    result = CliRunner().invoke(main, ["override", "s001", "a", "1", "--out", str(tmp_path)])
    assert result.exit_code == exit_code
    assert message in result.output + caplog.text

    gradebook = Gradebook(OutputDirectory(tmp_path))
    etags = {"s001": gradebook.read_rows()["s001"].entries["b"].etag}
    client = create_app(gradebook, None, "key", "ta1").test_client()
    response = client.post("/key/decisions", json={"item": "b", "students": etags, "score": 1, "comment": ""})
    assert response.status_code == status_code
    assert client.get("/key/answers?item=b").json["answers"][0]["score"] == expected
    assert export_scores(tmp_path) == [expected, expected]
