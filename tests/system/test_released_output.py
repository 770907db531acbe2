"""An output directory in format 1, as version af0904e wrote it, opens whole."""

import shutil
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.results.current_grades import read_current_reports
from autograder.results.gradebook import Gradebook
from autograder.results.output_directory import OutputDirectory
from autograder.review.app import create_app
from tests.support.grading import run_grade

FIXTURE = Path(__file__).parents[1] / "fixtures" / "released"
EXPECTED_SCORES = {"s001": [0, 3], "s002": [2, 3], "s003": [2, None]}
"""For the items `runs` and `proof`. s002 has a withdrawn decision, and s003 a stale one."""


@pytest.fixture
def course(tmp_path, monkeypatch):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    (tmp_path / "output").rename(tmp_path / "grades")
    monkeypatch.chdir(tmp_path)
    return OutputDirectory(tmp_path / "grades")


def invoke_command(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def read_scores(output_directory):
    reports = read_current_reports(output_directory)
    return {report.student: [item.score for item in report.items] for report in reports}


def test_show_export_review_and_override(course):
    assert read_scores(course) == EXPECTED_SCORES
    assert "Show independence." in invoke_command("show", "s001")
    assert "The submission changed" in invoke_command("show", "s003")
    invoke_command("export", "feedback")
    with zipfile.ZipFile(course.root / "exports/feedback.zip") as archive:
        assert b"3 / 6" in archive.read("s001.html")

    client = create_app(Gradebook(course), None, "key", "ta1").test_client()
    stale = client.get("/key/answers?item=proof").json["answers"][2]["decision"]
    assert (stale["score"], stale["comment"], stale["entries"]) == (3, "Show independence.", [])
    assert ">33<" in client.get("/key/work?item=proof&student=s003").text
    assert (course.root / "decisions.jsonl").read_bytes() == (FIXTURE / "output/decisions.jsonl").read_bytes()

    invoke_command("override", "s003", "proof", "1")
    assert read_scores(course) == EXPECTED_SCORES | {"s003": [2, 1]}


@pytest.mark.parametrize(("line_count", "changes"), [(0, {}), (1, {}), (2, {}), (3, {"s002": [None, 3]})])
def test_truncated_log_loses_no_decision_and_revives_none(course, line_count, changes):
    path = course.root / "decisions.jsonl"
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:line_count]))
    assert read_scores(course) == EXPECTED_SCORES | changes


def test_regrade_with_swapped_ids_and_a_renamed_student(course):
    rubric = Path("rubric.yaml")
    text = rubric.read_text().replace("id: runs", "id: swap").replace("id: proof", "id: runs")
    rubric.write_text(text.replace("id: swap", "id: proof"))
    Path("class/s001").rename("class/s009")
    shutil.move("class/s002", "absent")
    stdout = run_grade("class", "--jobs", 1).stdout
    assert "s001 is now s009" in stdout and "also holds 1 earlier report: s002" in stdout
    assert read_scores(course) == {"s002": [2, 3], "s003": [2, None], "s009": [0, 3]}
