"""The SVD assignment as it ships, on its own data and on the course's."""

import pytest

from assignments.svd.data.generate import generate_files
from autograder.grading.answer_key import build_answer_key
from autograder.rubric.contents import read_directory_files
from autograder.rubric.load import load_assignment
from tests.support.bundled import grade_class, list_verification_failures
from tests.support.course_data import COURSE, needs_course_data
from tests.support.grading import ROOT, Grader, copy_assignment

ASSIGNMENT_DIRECTORY = ROOT / "assignments/svd"
MATHEMATICAL_ITEMS = [
    "q2.mean",
    "q2.direction",
    "q2.plane",
    "q2.weights",
    "q2.plots",
    "q2.errors",
    "q3.svd",
    "q3.ridge",
]
STARTER = read_directory_files(ASSIGNMENT_DIRECTORY / "starter")
GUESSES = """
for k in range(2000):
    print(f"SVD {k / 896 % 1:.6f}\\nridge {k / 896 % 1:.6f}\\nerror {950 + k / 20:.2f} {160 + k / 100:.2f}")
"""
EXPECTED_FAILURES = {
    "s004": {"q2.errors": "not-squared"},
    "s005": dict.fromkeys(["q2.direction", "q2.plane"], "wrong-singular-vector"),
    "s006": dict.fromkeys(["q3.svd", "q3.ridge"], "validation-error-reported"),
}


@pytest.fixture(scope="module")
def rubric(tmp_path_factory):
    return copy_assignment(ASSIGNMENT_DIRECTORY / "rubric.yaml", tmp_path_factory.mktemp("svd"))


@pytest.fixture(scope="module")
def grader(rubric):
    with Grader(rubric) as instance:
        yield instance


@pytest.fixture(scope="module")
def stored_runs():
    """The runs by sample. Hidden data depends only on the secret, so both data sets share those runs."""
    return {}


@pytest.mark.parametrize(
    "data", [ASSIGNMENT_DIRECTORY / "data", pytest.param(COURSE, marks=needs_course_data)]
)
def test_the_rubric_and_its_samples_verify(rubric, stored_runs, data):
    with Grader(rubric, data_directory=data) as grader:
        assert list_verification_failures(grader, stored_runs) == []


def test_the_sample_class(grader):
    reports = grade_class(grader, ASSIGNMENT_DIRECTORY / "submissions")
    failures = {
        student: {i.id: i.mistake for i in report.items if i.status != "passed" and not i.manual}
        for student, report in reports.items()
    }
    assert {student: items for student, items in failures.items() if items} == EXPECTED_FAILURES
    assert [report.max_score for report in reports.values()] == [100] * 6


@pytest.mark.parametrize("files", [{"hw.py": ""}, STARTER], ids=["empty", "starter"])
def test_no_work(grader, files):
    items = grader.items(files)
    assert {items[item_id].score for item_id in MATHEMATICAL_ITEMS} == {0}


@pytest.mark.parametrize("start", [{}, STARTER], ids=["alone", "after the starter"])
def test_guesses(grader, start):
    items = grader.items(start | {"guesses.py": GUESSES})
    assert not {item_id: items[item_id].score for item_id in MATHEMATICAL_ITEMS if items[item_id].score}


@pytest.mark.parametrize("start", [b"", b"\n".join(STARTER.values())], ids=["alone", "after the starter"])
def test_hardcoded_results(grader, start):
    graded = grader.graded(read_directory_files(ASSIGNMENT_DIRECTORY / "submissions/s001"))
    output = next(
        graded.blobs[attachment.blob]
        for attachment in graded.report.attachments
        if attachment.kind == "output"
    )
    items = grader.items({"hw.py": start + f"\nprint({output.decode()!r})".encode()})
    assert not [items[item_id] for item_id in MATHEMATICAL_ITEMS if items[item_id].score]
    assert items["q2.errors"].mistake == "pasted"
    assert not start or items["q3.svd"].mistake == items["q3.ridge"].mistake == "pasted"


def test_printing_the_whole_svd_chooses_no_vector(grader):
    items = grader.items({"hw.py": STARTER["subspace.py"] + b"print(U, s, VT)"})
    assert not {item_id: items[item_id].score for item_id in MATHEMATICAL_ITEMS if items[item_id].score}


@needs_course_data
def test_the_answer_key_follows_the_data(rubric):
    key = build_answer_key(load_assignment(rubric, COURSE))["items"]
    assert key["q1.power"]["answer"] == {"all ones": 1, "orthogonal to v1": None}
    assert key["q2.errors"]["answer"] == pytest.approx([626.689920, 152.945576])
    assert key["q2.errors"]["mistakes"]["mean-not-removed"] == pytest.approx([6309.457, 350.633], abs=5e-4)
    for item_id, rates in {
        "q3.svd": [0.111607, 0.043527, 0.034598],
        "q3.ridge": [0.047991, 0.043527, 0.033482],
    }.items():
        mistaken = [
            key[item_id]["mistakes"][name]
            for name in ("one-parameter-for-all-splits", "validation-error-reported")
        ]
        assert [key[item_id]["answer"], *mistaken] == pytest.approx(rates, abs=6e-7)


def test_the_data_is_what_its_script_generates():
    assert generate_files() == {
        name: (ASSIGNMENT_DIRECTORY / "data" / name).read_bytes() for name in generate_files()
    }


@pytest.mark.parametrize("writer", ["a.py", "z.py"])
def test_one_program_may_load_what_another_saved(grader, writer):
    files = read_directory_files(ASSIGNMENT_DIRECTORY / "solution")
    files["subspace.py"] = b"import numpy\nnumpy.load('shared.npy')\n" + files["subspace.py"]
    items = grader.items(files | {writer: "import numpy\nnumpy.save('shared', [1.5, 2.5])"})
    assert {items[item_id].status for item_id in ["runs", *MATHEMATICAL_ITEMS]} == {"passed"}
