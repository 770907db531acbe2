"""Stored evidence is reused exactly when nothing that can change a run has changed."""

import shutil

import pytest

from tests.support.grading import (
    SOLUTION,
    apply_replacements,
    copy_assignment,
    read_reports,
    run_grade,
    write_files,
)

CLASS = {
    "right/q3/regression.py": apply_replacements(SOLUTION, ("default_rng(541)", "default_rng()")),
    "rough/q3/regression.py": apply_replacements(SOLUTION, ("np.sqrt(0.1)", "0.3")),
}


@pytest.fixture(scope="module")
def first(rubric, tmp_path_factory):
    directory = tmp_path_factory.mktemp("first")
    submissions = write_files(directory / "class", CLASS)
    run_grade(submissions, "--rubric", rubric, "--out", directory / "out", "--jobs", 2)
    return directory


@pytest.fixture
def regrade(first, rubric, tmp_path):
    shutil.copytree(first, tmp_path, dirs_exist_ok=True)
    copy = copy_assignment(rubric, tmp_path / "assignment")

    def run_again(*arguments, edits=()):
        """Grade with one process, whereas `first` has two."""
        copy.write_text(apply_replacements(rubric.read_text(), *edits))
        options = ["--rubric", copy, "--out", tmp_path / "out", "--jobs", 1]
        return run_grade(tmp_path / "class", *options, *arguments).stdout

    return run_again


def test_two_gradings_from_nothing_are_identical(first, regrade, tmp_path):
    shutil.rmtree(tmp_path / "out")
    regrade()
    assert read_reports(tmp_path / "out") == read_reports(first / "out")


def test_a_tolerance_edit_runs_nothing_and_lists_the_changes(regrade):
    stdout = regrade(edits=[("noise_level: 0.02", "noise_level: 0.1"), ("Check what your", "See what your")])
    assert "ran 0 of 2 submissions. Scores changed: 1." in stdout
    assert "  rough: " in stdout


def test_another_process_count_runs_nothing(regrade):
    assert "ran 0 of 2" in regrade()


def test_a_late_submission_costs_one_run(regrade, tmp_path):
    write_files(tmp_path / "class", {"late/q3/regression.py": SOLUTION})
    assert "ran 1 of 3" in regrade()


def test_a_changed_submission_limit_or_damaged_store_runs_again(regrade, tmp_path):
    write_files(tmp_path / "class", {"rough/q3/regression.py": SOLUTION})
    assert "ran 1 of 2 submissions. Scores changed: 1." in regrade()
    (tmp_path / "out/evidence/right.msgpack").write_bytes(b"\xc1 damaged")
    assert "ran 1 of 2 submissions. Scores changed: 0." in regrade()
    assert "ran 2 of 2" in regrade("--timeout", 20)


def test_a_missing_import_is_tried_again(regrade, tmp_path):
    write_files(tmp_path / "class", {"needy/q3/regression.py": "import absent_package"})
    assert "absent_package" in regrade()
    assert "ran 1 of 3" in regrade()
