"""MATLAB programs under Octave in the real sandbox: values, errors, calls and differences from MATLAB."""

import io

import msgpack
import numpy as np
import pytest
from scipy.io import savemat

from autograder.execution.program_runner import OCTAVE_RUN_ENTRY
from autograder.guest.octave.data_files import declare_first_variable_double, read_mat_classes
from autograder.guest.octave.installation import OCTAVE_PACKAGE
from autograder.model.limits import Limits
from autograder.rubric.data import serialize_data
from autograder.rubric.jobs import RandomSeeds, build_recorder_job
from autograder.sandbox import SandboxResult
from autograder.trace.parse import parse_runs
from tests.support.call_assignment import CHECK, KEY
from tests.support.doc_examples import write_assignment
from tests.support.grading import Grader
from tests.support.matlab import requires_octave

pytestmark = requires_octave


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    checks = {"f": CHECK.replace("seconds: 0.2", "seconds: 2"), "runs": "{kind: runs, hidden_runs: false}"}
    with Grader(write_assignment(tmp_path_factory.mktemp("octave"), checks, {"key.py": KEY})) as instance:
        yield instance


def run_script(grader, source, salt=None, files=(), mat_classes=(), **limits):
    job = build_recorder_job(grader.worker.assignment.rubric, "a.m", b"", [], RandomSeeds(1, salt))
    job["mat_classes"] = dict(mat_classes)
    files = {"a.m": source.encode(), **dict(files)}
    return parse_runs([grader.worker.sandbox.run(OCTAVE_RUN_ENTRY, job, files, Limits(**limits))])


def test_values_prints_and_files_have_their_lines(grader):
    source = """clear all
    A = [1 2; 3 4]; z = twice(1 + 2i);
    disp("total " + sum(A, "all"))
    writematrix(A, 'out.csv'); B = readmatrix('out.csv');
    function y = twice(x)
      y = 2 * x;
    end"""
    run = run_script(grader, source)
    assert (run.problems, run.environment_issues) == ([], [])
    assert (run.lines[0].text, run.lines[0].line) == ("total 10", 3)
    assert [(a.line, a.array.tolist()) for a in run.arrays if a.name == "B"] == [(4, [[1, 2], [3, 4]])]
    assert [(a.line, a.array.item()) for a in run.complex_values if a.name == "y"] == [(6, 2 + 4j)]
    assert run.files == {"out.csv": b"1,2\n3,4\n"}


def test_matrix_function_in_a_condition_is_recorded(grader):
    run = run_script(grader, "A = diag([1 4]); if cond(A) > max(eig(A)), end")
    assert [number.value for number in run.numbers if number.call == "cond"] == [4]


def test_missing_octave_is_named():
    record = msgpack.packb(("environment", "octave_missing", "", "a.m", 0))
    assert parse_runs([SandboxResult("finished", "", b"", record, {})]).missing_packages == [OCTAVE_PACKAGE]


def test_hidden_run_changes_seeded_streams(grader):
    source = "rng(1); a = randn(3, 1); rng(1); b = randn(3, 1);"
    visible, hidden = (run_script(grader, source, salt) for salt in (None, 5))
    assert hidden.seeded
    assert (hidden.draws[0].values == hidden.draws[1].values).all()
    assert (hidden.draws[0].values != visible.draws[0].values).all()


@pytest.mark.parametrize(
    ("statement", "status", "text"),
    [
        ("t = readtable('a.csv');", "needs_review", "readtable"),
        ("y = ones(2) * ones(3);", "failed", "line 2"),
    ],
)
def test_only_errors_that_matlab_shares_lose_points(grader, statement, status, text):
    item = grader.items({"work.m": f"x = 1;\n{statement}"})["runs"]
    assert item.status == status
    assert text in f"{item.feedback} {item.staff.note}"


@pytest.mark.parametrize(
    ("formula", "expected"), [("k * x", ("passed", None)), ("k * x / 2", ("partial", "halved"))]
)
def test_function_file_is_called(grader, formula, expected):
    item = grader.items({"scale.m": f"function y = scale(x, k)\ny = {formula};\nend"})["f"]
    assert (item.status, item.mistake) == expected


@pytest.mark.parametrize(
    ("call", "issues"),
    [
        ("fminunc(f, [0; 0])", []),
        ("fminunc(f, [0; 0], optimoptions(@fminunc, 'MaxIterations', 200))", []),
        ("fminunc(f, [0; 0], optimset('MaxIter', 2))", ["where fminunc stops"]),
        ("fminunc(f, [0; 0], optimset('TolFun', 0.5))", ["where fminunc stops"]),
        ("fminsearch(f, [0; 0])", ["where fminsearch stops"]),
    ],
)
def test_solver_that_may_stop_elsewhere_is_reported(grader, call, issues):
    run = run_script(grader, f"f = @(x) 1 + (x(1) - 3)^2 + 10 * (x(2) - x(1)^2)^2; x = {call}; clear all")
    assert (run.problems, [issue.detail for issue in run.environment_issues]) == ([], issues)


@pytest.mark.parametrize(("source", "issues"), [("x = 1;", []), ("x = helper();", ["try"])])
def test_difference_counts_only_in_a_file_that_runs(grader, source, issues):
    run = run_script(grader, source, files={"helper.m": b"function y = helper()\ntry, y = 1; end\nend"})
    assert [issue.detail for issue in run.environment_issues] == issues


def test_real_part_of_a_complex_value_is_not_a_printed_result(grader):
    run = run_script(grader, "z = log(-2); fprintf('cost %f\\n', z); disp(z); fprintf('%d\\n', 5)")
    assert run.printed.values.tolist()[-1] == 5
    assert not any(line.text.startswith("cost") for line in run.lines)
    assert "imaginary" in run.environment_issues[0].detail


@pytest.mark.parametrize(
    "statement", ["", "if k == 2, clear all; k = 2; end", "if k == 2, reset; k = 2; end"]
)
def test_loop_records_its_first_and_last_values(grader, statement):
    source = f"for k = 1:100\n{statement}\nx = 2 * k;\nif k > 90, y = k; end\nend"
    run = run_script(grader, source, files={"reset.m": b"clear"})
    assert run.problems == []
    assert [number.value for number in run.numbers if number.name == "x"] == [*range(2, 129, 2), 200]
    assert [number.value for number in run.numbers if number.name == "y"] == [*range(91, 101), 100]


@pytest.mark.parametrize("is_rewritten", [False, True])
def test_mat_variables_have_their_matlab_classes(grader, is_rewritten):
    buffer = io.BytesIO()
    savemat(buffer, {"y": np.int16([1, -1]), "pixels": np.uint8([200, 7]), "mask": np.array([True, False])})
    original = declare_first_variable_double(buffer.getvalue())
    content = serialize_data("a.mat", {"y": [-1, 1]}, original) if is_rewritten else original
    source = "load a.mat; printf('%s %s %s %d', class(y), class(pixels), class(mask), 2 * pixels(mask))"
    run = run_script(
        grader, source, files={"a.mat": content}, mat_classes=read_mat_classes({"a.mat": original})
    )
    assert (run.lines[0].text, run.environment_issues, run.files) == ("double uint8 logical 255", [], {})


def test_integers_of_unknown_class_are_reported(grader):
    run = run_script(grader, "load a.mat", files={"a.mat": serialize_data("a.mat", {"y": np.int64([1, 2])})})
    assert [issue.detail for issue in run.environment_issues] == ["the class of y in a MAT-file"]


def test_long_loop_stops_at_the_cpu_limit(grader):
    run = run_script(grader, "while cputime() < 10, end", cpu_seconds=1, wall_seconds=120)
    assert "cpu" in [error.kind for error in run.problems]
