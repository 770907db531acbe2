"""A class from download through grading, an extension, an adjustment, a regrade and hand-back."""

import json
import re
import zipfile

import pytest
from click.testing import CliRunner

from autograder.cli import main
from tests.support.canvas_server import TOKEN, CanvasSite
from tests.support.downloads import make_zip
from tests.support.gradebooks import parse_csv
from tests.support.gradescope_container import Container
from tests.support.grading import (
    ROOT,
    apply_replacements,
    copy_assignment,
    read_reports,
    run_grade,
    write_files,
)

MINIMAL = ROOT / "assignments/minimal"
CORRECT = (MINIMAL / "solution/homework.py").read_text()
INCORRECT = apply_replacements(CORRECT, ("ddof=1", "ddof=0"))
LATE_BLOCK = "late: {due: 2027-01-04 23:59 UTC, percent_per_day: 10}\n"


@pytest.fixture
def grade(tmp_path, monkeypatch):
    """Runs `grade` in a directory with the minimal rubric, at 10 points with a late policy."""
    rubric = copy_assignment(MINIMAL / "rubric.yaml", tmp_path)
    rubric.write_text(LATE_BLOCK + rubric.read_text())
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        if arguments[0] not in main.commands:  # Grading forks, so it needs a process of its own.
            return run_grade(*arguments).stdout
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output

    return run_command


def edit_rubric(directory, old, new):
    (directory / "rubric.yaml").write_text(
        apply_replacements((directory / "rubric.yaml").read_text(), (old, new))
    )


def raise_partial_credit(directory):
    edit_rubric(directory, "divided-by-n: 0.5", "divided-by-n: 0.8")


def get_scores(directory):
    return {student: report["score"] for student, report in read_reports(directory / "grades").items()}


def test_canvas(grade, tmp_path, monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    with CanvasSite() as site:
        site.percent_per_day = 10
        site.enroll(101, "Student, A")
        site.enroll(102, "Student, B", group=(7, "Team 7"))
        site.enroll(103, "Student, C", group=(7, "Team 7"))
        site.submit(101, {"homework.py": INCORRECT}, "2027-01-05T00:10:00Z")
        site.submit(103, {"homework-1.py": CORRECT}, "2027-01-07T10:00:00Z")
        grade("canvas", "pull", site.url)
        grade("canvas-submissions", "--jobs", 1)
        assert get_scores(tmp_path) == {"studenta_101": 7.5, "team7_102": 7}

        site.students[102].due = "2027-01-06T23:59:00Z"
        grade("adjust", "studenta_101", "0.5", "--comment", "Found a typo in the handout")
        raise_partial_credit(tmp_path)
        grade("canvas", "pull", site.url)
        assert "ran 0 of 2" in grade("canvas-submissions", "--jobs", 1)
        assert get_scores(tmp_path) == {"studenta_101": 8.9, "team7_102": 9}

        for _ in range(2):
            grade("canvas", "push", site.url, "--send")
            assert site.get_scores() == {101: 8.9, 102: 9, 103: 9}
        (page,) = site.get_pages(101)
        assert all(text in page for text in ("8.9 / 10", "Late penalty", "Found a typo in the handout"))
        assert not any(site.store_authorizations)


def test_moodle(grade, tmp_path):
    programs = {"A Student_11": INCORRECT, "B Student_12": CORRECT, "C Student_13": CORRECT}
    download = {f"{student}_assignsubmission_file/homework.py": text for student, text in programs.items()}
    files = {
        "download.zip": make_zip(download),
        "worksheet.csv": "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
        'Participant 11,A Student,,10.00,"Tuesday, 5 January 2027, 1:10 AM"\n'
        'Participant 12,B Student,,10.00,"Thursday, 7 January 2027, 11:00 AM"\n'
        "Participant 13,C Student,,10.00,-\n",
        "extensions.csv": "student,due\nB Student,2027-01-06 23:59 UTC\n",
    }
    write_files(tmp_path, files)
    stdout = grade("download.zip", "--jobs", 1, "--times", "worksheet.csv", "--time-zone", "Europe/Berlin")
    assert re.search(r"No known submission time.*: 1\n  C Student_13", stdout)
    assert list(get_scores(tmp_path).values()) == [7.5, 7, 10]

    grade("download.zip", "--jobs", 1, "--times", "extensions.csv")
    grade("adjust", "C Student_13", "-2", "--comment", "No name on the work")
    raise_partial_credit(tmp_path)

    # The next homework archives these results, and their log is lost there.
    edit_rubric(tmp_path, "Homework 1", "Homework 2")
    grade(MINIMAL / "submissions/s001", "--assignment", "new")
    (log,) = tmp_path.glob("grades/**/amendments.jsonl")
    assert "earlier" in log.parts
    log.unlink()
    edit_rubric(tmp_path, "Homework 2", "Homework 1")
    renamed = {path.replace("B Student", "B Other"): text for path, text in download.items()}
    write_files(tmp_path, {"download.zip": make_zip(renamed)})
    grade("download.zip", "--jobs", 1)
    assert get_scores(tmp_path) == {"A Student_11": 8.4, "B Other_12": 9, "C Student_13": 8}

    grade("similarity")
    pairs = parse_csv((tmp_path / "grades/similarity.csv").read_bytes())
    assert list(pairs[0].values()) == ["B Other_12", "C Student_13", "1.000", "identical code"]

    grade("export", "moodle", "worksheet.csv", "--late-penalty", "rubric")
    rows = parse_csv((tmp_path / "grades/exports/moodle.csv").read_bytes())
    assert [row["Grade"] for row in rows] == ["8.40", "9.00", "8.00"]
    grade("export", "feedback")
    with zipfile.ZipFile(tmp_path / "grades/exports/feedback.zip") as archive:
        # Moodle's upload splits a path component into a name, an id and the two parts of a plugin's name.
        pages = {
            tuple(name.split("/")[0].split("_")[1:]): archive.read(name).decode()
            for name in archive.namelist()
        }
    assert list(pages) == [(participant, "assignsubmission", "file") for participant in ("11", "12", "13")]
    assert "No name on the work" in pages["13", "assignsubmission", "file"]


def test_gradescope(grade, tmp_path):
    edit_rubric(tmp_path, "    points: 2\n", "    points: 2\n    extra_credit: true\n")
    assert "Autograder points: 8" in grade("gradescope")
    container = Container(tmp_path / "autograder.zip", tmp_path / "container", {"homework.py": CORRECT})
    metadata = {
        "created_at": "2027-01-07T10:00:00.000000-08:00",
        "users": [{"assignment": {"due_date": "2027-01-06T23:59:00.000000-08:00"}}],
    }
    write_files(container.root, {"submission_metadata.json": json.dumps(metadata)})
    results = container.run()
    assert (results["score"], results["tests"][-1]["score"]) == (9.2, -0.8)
