"""`grade PATH` on downloads, invalid archives and renamed files."""

import os
import subprocess
import sys
from collections import Counter

from tests.support.downloads import (
    FORMATS,
    INVALID_ARCHIVES,
    LOOSE_FORMATS,
    add_ignored_files,
    make_zip,
    pack_download,
    prefix_paths,
)
from tests.support.grading import ROOT, SOLUTION, copy_assignment, read_reports, run_grade, write_files

MINIMAL = ROOT / "assignments/minimal"


def test_every_download_format_gets_the_same_scores(tmp_path):
    """Each format is one section of a single class, so that the command starts once."""
    works = [{path.name: path.read_bytes()} for path in sorted(MINIMAL.glob("submissions/*/homework.py"))]
    formats = [*FORMATS, *LOOSE_FORMATS]
    sections = {
        f"section{index}.zip": make_zip(pack_download(download_format, works))
        for index, download_format in enumerate(formats)
    }
    path = write_files(tmp_path / "class", sections)
    rubric = copy_assignment(MINIMAL / "rubric.yaml", tmp_path / "course")
    rubric.write_text(rubric.read_text().partition("  # A call:")[0])  # The variance tells the works apart.
    run_grade(path, "--rubric", rubric, "--out", tmp_path / "out", "--jobs", "1")
    reports = read_reports(tmp_path / "out").values()
    scores = Counter(tuple(item["score"] for item in report["items"]) for report in reports)
    assert list(scores.values()) == [len(formats)] * len(works)


def test_invalid_archives_are_reported_and_input_is_unchanged(tmp_path):
    files = {f"{number}-{name}": make() for number, (name, (make, _)) in enumerate(INVALID_ARCHIVES.items())}
    files["absolute.zip"] = make_zip({str(tmp_path / "canary.txt"): "changed"})
    files["good/homework.py"] = (MINIMAL / "solution/homework.py").read_bytes()
    given = {"canary.txt": b"as it was", **prefix_paths("class", files)}
    write_files(tmp_path, given)
    rubric = copy_assignment(MINIMAL / "rubric.yaml", tmp_path / "course")
    run_grade(tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out", "--jobs", 1)
    reports = read_reports(tmp_path / "out")
    assert reports.pop("good")["score"] == 10
    assert [report["pending"] for report in reports.values()] == [10] * (len(INVALID_ARCHIVES) + 1)
    assert all((tmp_path / path).read_bytes() == content for path, content in given.items())
    assert sorted(os.listdir(tmp_path)) == ["canary.txt", "class", "course", "out"]


def test_ignored_files_cost_nothing_and_renaming_costs_only_layout_points(rubric, tmp_path):
    sample = ROOT / "submissions/s001"
    clean = {str(p.relative_to(sample)): p.read_bytes() for p in sample.rglob("*") if p.is_file()}
    clean["q3/regression.py"] = SOLUTION
    renamed = {"q3/regression.py": "regression (1).py", "q1/q1.pdf": "Hw3q1.pdf"}
    files = prefix_paths("clean", clean) | prefix_paths(
        "renamed", {renamed.get(path, path): clean[path] for path in clean}
    )
    write_files(tmp_path / "class", files | {"cluttered.zip": make_zip(add_ignored_files(clean))})
    run_grade(tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out", "--jobs", 1)
    reports = read_reports(tmp_path / "out")
    scores = {
        name: {item["id"]: item["score"] for item in report["items"]} for name, report in reports.items()
    }
    assert scores["cluttered"] == scores["clean"]
    assert scores["renamed"].pop("files") < scores["clean"].pop("files")
    assert scores["renamed"] == scores["clean"]
    assert reports["renamed"]["files"]["q1"] == ["Hw3q1.pdf"]
    assert "q1: <code>Hw3q1.pdf" in (tmp_path / "out/students/renamed.html").read_text()


def test_cli_import_loads_no_heavy_library():
    code = "import sys, autograder.cli; print({'pydantic', 'numpy', 'rich', 'bs4'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
