"""pytest, nbgrader and otter-grader, each with the same three tests.

Each returns its seconds for the whole class, and the scores of the students that it was given.
"""

import csv
import json
import os
import sys
import textwrap
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from itertools import starmap
from pathlib import Path
from xml.etree import ElementTree

from autograder.results.output_directory import write_atomically
from benchmarks.speed_parts.bench import (
    CORE_COUNT,
    BenchmarkContext,
    map_on_all_cores,
    require_condition,
    run_command,
)
from benchmarks.speed_parts.students import PROGRAM, make_code_cell, make_notebook

Scores = dict[str, float]
"""How many tests each student passed."""

VERSIONS = {"nbgrader": "0.9.6", "otter-grader": "7.0.0"}
# The handout fixes no names, so these can test only the files that a program writes.
TESTS = {
    "figures": "import glob\nassert len(glob.glob('*.png')) == 3",
    "shape": "import numpy\nassert numpy.loadtxt('coeff.txt').shape == (6,)",
    "intercept": "import numpy\nassert abs(numpy.loadtxt('coeff.txt')[0] - 0.5) < 0.2",
}
_OTTER_HEAD = "from otter.test_files import test_case\nOK_FORMAT = False\n"
_PYTEST_HEAD = """\
import pathlib, subprocess, sys, pytest

@pytest.fixture(scope="module", autouse=True)
def program():
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(pathlib.Path(__file__).parent)
        subprocess.run([sys.executable, "regression.py"], check=True, timeout=60)
        yield
"""


def install_peers(context: BenchmarkContext) -> None:
    """Install the peer graders in `context.peers_env`, with this environment's numerical libraries."""
    pins = VERSIONS | {name: version(name) for name in ("numpy", "scipy", "matplotlib")}
    requirements = ["ipykernel", "pytest-xdist", *(f"{name}=={pin}" for name, pin in pins.items())]
    context.peers_env.mkdir(mode=0o700, parents=True, exist_ok=True)
    require_condition(
        context.peers_env.lstat().st_uid == os.getuid(), f"{context.peers_env} belongs to another user."
    )
    record = context.peers_env / "installed.json"
    if not record.exists() or json.loads(record.read_text()) != requirements:
        print(f"Installing the peers in {context.peers_env}.", file=sys.stderr)
        run_command(sys.executable, "-m", "venv", context.peers_env)
        run_command(context.peers_env / "bin/python", "-m", "pip", "install", "--compile", *requirements)
        record.write_text(json.dumps(requirements))
    os.environ["PATH"] = f"{context.peers_env / 'bin'}:{os.environ['PATH']}"  # They start helpers by name.
    # With no user's settings, kernels are this environment's and listen on loopback.
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        os.environ[name] = str(context.make_directory())


def time_pytest(context: BenchmarkContext, students: Sequence[Path]) -> tuple[float, Scores]:
    directory, tests = (
        context.make_directory(),
        "\n".join([_PYTEST_HEAD, *starmap(_format_test_function, TESTS.items())]),
    )
    for student in students:
        write_atomically(directory / student.name / "regression.py", (student / PROGRAM).read_bytes())
        (directory / student.name / f"test_{student.name}.py").write_text(tests)
    # A wrong program fails a test, and that is no failure of the harness.
    (directory / "conftest.py").write_text("def pytest_sessionfinish(session):\n    session.exitstatus = 0\n")
    options = "-n", CORE_COUNT, "--dist=loadfile", "--tb=line", "--junitxml=marks.xml"
    seconds = run_command(context.peers_env / "bin/pytest", *options, cwd=directory).seconds
    scores = dict.fromkeys((student.name for student in students), 0.0)
    for case in ElementTree.parse(directory / "marks.xml").iter("testcase"):
        scores[case.attrib["classname"].partition(".")[0]] += len(case) == 0
    return seconds, scores


def time_nbgrader(
    context: BenchmarkContext, students: Sequence[Path], tests: Mapping[str, str] = TESTS
) -> tuple[float, Scores]:
    """Time nbgrader on `students`. It has no parallel mode, so each core grades a separate course."""
    command = context.peers_env / "bin/nbgrader"
    courses = {
        context.make_directory(): students[core::CORE_COUNT] for core in range(min(CORE_COUNT, len(students)))
    }
    for course, course_students in courses.items():
        write_atomically(
            course / "source/hw/hw.ipynb",
            make_nbgrader_notebook("### BEGIN SOLUTION\n### END SOLUTION", tests),
        )
        run_command(command, "generate_assignment", "hw", cwd=course)
        for student in course_students:
            submitted_notebook = make_nbgrader_notebook((student / PROGRAM).read_text(), tests)
            write_atomically(course / "submitted" / student.name / "hw/hw.ipynb", submitted_notebook)
    seconds, _ = map_on_all_cores(lambda course: run_command(command, "autograde", "hw", cwd=course), courses)
    # Again, with nothing left to grade: the fixed startup cost.
    startup_seconds, _ = map_on_all_cores(
        lambda course: run_command(command, "autograde", "hw", cwd=course), courses
    )
    scores: Scores = {}
    for course in courses:
        run_command(command, "export", cwd=course)
        with open(course / "grades.csv", newline="") as file:
            scores |= {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    return startup_seconds + (seconds - startup_seconds) * context.class_size / len(students), scores


def time_otter(
    context: BenchmarkContext,
    students: Sequence[Path],
    tests: Mapping[str, str] = TESTS,
    parameters: str = "",
) -> tuple[float, Scores]:
    """Time otter-grader on `students`. `parameters` are the student's names that `tests` use."""
    command, directory = context.peers_env / "bin/otter", context.make_directory()
    for name, source in tests.items():
        head = f"{_OTTER_HEAD}name = {name!r}\n@test_case(points=1)\n"
        write_atomically(
            directory / "tests" / f"{name}.py",
            (head + _format_test_function(name, source, parameters)).encode(),
        )
    run_command(command, "generate", cwd=directory)

    def grade_one(student: Path) -> tuple[str, float]:
        output_directory = context.make_directory()
        run_command(
            command,
            "run",
            "-a",
            directory / "autograder.zip",
            "-o",
            output_directory,
            student / PROGRAM,
            cwd=output_directory,
        )
        results = json.loads((output_directory / "results.json").read_text())["tests"]
        return student.name, sum(test.get("score", 0) for test in results)

    seconds, scores = map_on_all_cores(grade_one, students)
    return seconds * context.class_size / len(students), dict(scores)


def _format_test_function(name: str, source: str, parameters: str = "") -> str:
    return f"def test_{name}({parameters}):\n{textwrap.indent(source, '    ')}\n"


def make_nbgrader_notebook(solution: str, tests: Mapping[str, str]) -> bytes:
    def make_cell(source: str, name: str, **role: object) -> dict[str, object]:
        tags = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False, "locked": False}
        return make_code_cell(source, name, nbgrader=tags | role)

    cells = [make_cell(source, name, grade=True, locked=True, points=1) for name, source in tests.items()]
    return make_notebook([make_cell(solution, "program", solution=True), *cells])
