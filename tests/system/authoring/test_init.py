import os
import subprocess
import sys
import zipfile

import pytest

from autograder.authoring.bundled import copy_bundled, list_bundled_names
from autograder.rubric.contents import read_directory_files
from tests.support.grading import ROOT, read_reports, run_grade, write_files


@pytest.mark.parametrize("path", ["rubric.yaml", "submissions/s900/homework.py"])
def test_init_rejects_existing_entries(tmp_path, path):
    write_files(tmp_path, {path: "mine"})
    assert "Nothing was written" in run_grade("init", tmp_path, status=2).stderr
    assert read_directory_files(tmp_path) == {path: b"mine"}


def test_unknown_name_lists_bundled_assignments(tmp_path):
    assert "minimal, regression" in run_grade("init", tmp_path, "--from", "../tests", status=2).stderr


def test_the_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        names = wheel.namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"autograder", "reference"}
    assert not [name for name in names if ".numgrade" in name or "/samples/" in name]

    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    module_repr = subprocess.check_output(
        [sys.executable, "-c", "import autograder; print(autograder)"], **options
    )
    assert bytes(tmp_path) in module_repr
    for name in list_bundled_names():
        run_grade("init", name, "--from", name, **options)
        copy_bundled(name, tmp_path / "from-checkout" / name)
        assert read_directory_files(tmp_path / name) == read_directory_files(
            tmp_path / "from-checkout" / name
        )
    run_grade("submissions/", "--jobs", 1, **options | {"cwd": tmp_path / "minimal"})
    assert [report["score"] for report in read_reports(tmp_path / "minimal/grades").values()] == [10, 6.5, 5]
