"""What `grade gradescope` builds. benchmarks/gradescope_rootfs.py installs it."""

import io
import os
import subprocess
import sys
import zipfile

import pytest

from autograder.rubric.secret import get_secret_path
from tests.support.grading import run_grade, write_files
from tests.support.small_course import make_course


@pytest.fixture(scope="module")
def built(rubric, tmp_path_factory):
    upload = tmp_path_factory.mktemp("upload") / "autograder.zip"
    return upload, run_grade("gradescope", "--rubric", rubric, "--out", upload).stdout


def test_the_zip_holds_the_scripts_the_assignment_and_no_students_work(built, rubric):
    with zipfile.ZipFile(built[0]) as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111 == 0o111
            subprocess.run(["bash", "-n"], input=archive.read(script), check=True)
        assert archive.read("assignment/rubric.yaml") == rubric.read_bytes()
        assert archive.read("assignment/.numgrade/secret") == get_secret_path(rubric).read_bytes()
        assert not [name for name in archive.namelist() if "submissions/" in name or "/samples/" in name]
    assert built[0].stat().st_mode & 0o077 == 0


def test_the_build_lists_the_outline(built):
    assert "Autograder points: 69\n" in built[1]
    assert "Students see at once: files, q3.runs\n" in built[1]
    assert "5  The linear estimator is shown to be the conditional mean (q1.proof)" in built[1]


def test_the_installed_wheel_builds_the_same_zip(built, rubric, tmp_path):
    with zipfile.ZipFile(built[0]) as archive:
        (wheel,) = (name for name in archive.namelist() if name.endswith(".whl"))
        zipfile.ZipFile(io.BytesIO(archive.read(wheel))).extractall(tmp_path / "site")
    installed = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}
    origin = subprocess.check_output(
        [sys.executable, "-c", "import autograder; print(autograder)"], **installed
    )
    assert bytes(tmp_path) in origin
    run_grade("gradescope", "--rubric", rubric, **installed)
    assert (tmp_path / "autograder.zip").read_bytes() == built[0].read_bytes()


def test_replaced_data_goes_in_whatever_the_rubric_is_called(tmp_path):
    rubric = make_course(tmp_path).rename(tmp_path / "week 3.yml")
    rubric.write_bytes(rubric.read_bytes() + b"\ndata: [data/table.csv]\n")
    write_files(tmp_path, {"data/table.csv": "1.5,2.5\n", "other/table.csv": "3.5,4.5\n"})
    run_grade("gradescope", "--rubric", rubric, "--data", "other", cwd=tmp_path)
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        assert archive.read("assignment/data/table.csv") == b"3.5,4.5\n"
        assert archive.read("assignment/rubric.yaml") == rubric.read_bytes()
