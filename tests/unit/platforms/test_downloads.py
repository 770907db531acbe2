from datetime import UTC, datetime

import pytest

from autograder.intake import FileSpec, list_submissions
from autograder.model.errors import UsageError
from tests.support.downloads import (
    FILE_SPECS,
    FORMATS,
    WORK,
    add_ignored_files,
    load_class,
    make_gradescope_record,
    make_zip,
    pack_download,
    prefix_paths,
    write_download,
)
from tests.support.grading import write_files


@pytest.mark.parametrize("size", [1, 3])
@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("download_format", FORMATS)
def test_every_download_format_loads_the_same_files(tmp_path, download_format, as_zip, size):
    works = [WORK | {"q3/coeff.txt": b"%d" % number} for number in range(size)]
    submissions = load_class(write_download(tmp_path, pack_download(download_format, works), as_zip))
    assert [submission.files for submission in submissions.values()] == works
    assert all(student[0] in "sS0h" for student in submissions), "each is named after its student"


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("files", [WORK, prefix_paths("hw3", WORK), add_ignored_files(WORK)])
def test_single_submission_is_loaded(tmp_path, files, as_zip):
    assert [
        submission.files for submission in load_class(write_download(tmp_path, files, as_zip)).values()
    ] == [WORK]


@pytest.mark.parametrize(
    "names",
    [
        ["alice.py", "bob.py"],
        ["alice.ipynb", "bob.py", "carol.zip"],
        ["alice/q3/regression.py", "bob/regression.py", "carol/notes.txt"],
        ["alice/a.py", "bob/data.txt"],
        ["solution/q3/regression.py", "test/q3/regression.py"],
        ["a/main.py", "b/main.py", "test/main.py"],
        ["hw_2027_01_s001.zip", "hw_2027_01_s002.zip"],
        ["1001_2027_01_hw.zip", "1002_2027_01_hw.zip"],
        ["alice_hw3.py", "bob_hw3.py"],
        ["Añ/regression.py", "Юля/regression.py", "李/regression.py"],
    ],
)
def test_nobody_is_merged(tmp_path, names):
    files = {name: make_zip(WORK) if name.endswith(".zip") else "print(1)" for name in names}
    assert len(load_class(write_download(tmp_path, files, False))) == len(names)


@pytest.mark.parametrize("names", [["alice.py", "bob.py"], ["s1.py", "s2.py", "s3.py"]])
def test_loose_programs_in_a_class_directory_are_students(tmp_path, names):
    path = write_files(tmp_path / "submissions", dict.fromkeys(names, "print(1)"))
    assert len(load_class(path, {"program": FileSpec("*", code=True, several=True)})) == len(names)


def test_every_entry_is_listed_or_ignored(tmp_path):
    files = (
        prefix_paths("s1", WORK)
        | prefix_paths("S1", WORK)
        | {"s2.zip": make_zip(WORK), "listing.csv": "", ".hidden": ""}
    )
    path = write_download(tmp_path, files, False)
    (path / "empty").mkdir()
    listing = list_submissions(path, FILE_SPECS)
    assert len({entry.student.lower() for entry in listing.entries}) == 4
    assert {name for name, _ in listing.ignored} == {"listing.csv", ".hidden"}


def test_canvas_joins_a_students_files_and_keeps_lateness(tmp_path):
    names = ["a_LATE_11_501_regression-2.py", "a_LATE_11_502_q1.pdf", "a_12_503_x.py", "b_13_text.html"]
    submissions = load_class(write_download(tmp_path, dict.fromkeys(names, "1"), True))
    assert {
        student: (list(submission.files), submission.identity.late)
        for student, submission in submissions.items()
    } == {
        "a_11": (["q1.pdf", "regression-2.py"], True),
        "a_12": (["x.py"], False),
        "b_13": (["text.html"], False),
    }


def test_gradescope_export_gives_groups_times_and_missing_directories(tmp_path):
    group = make_gradescope_record(1).replace(
        "  :created", "  - :name: Añ\n    :email: an@example.edu\n  :created"
    )
    files = prefix_paths("submission_91", WORK) | {
        "submission_metadata.yml": group + make_gradescope_record(2)
    }
    submissions = load_class(write_download(tmp_path, files, True))
    identity = submissions["001+an@example.edu"].identity
    assert [member.name for member in identity.members] == ["Student 1", "Añ"]
    assert identity.submitted_at == datetime(2027, 1, 4, 17, 34, tzinfo=UTC)
    assert "does not hold it" in submissions["002"].problem


def test_empty_directory_raises_usage_error(tmp_path):
    with pytest.raises(UsageError, match="no submissions"):
        list_submissions(tmp_path, FILE_SPECS)


def test_gradescope_metadata_may_hold_document_end_markers(tmp_path):
    metadata = f"---\n{make_gradescope_record(1)}...\n{make_gradescope_record(2)}...\n"
    files = (
        prefix_paths("submission_91", WORK)
        | prefix_paths("submission_92", WORK)
        | {"submission_metadata.yml": metadata}
    )
    assert list(load_class(write_download(tmp_path, files, True))) == ["001", "002"]


def test_canvas_names_with_combining_marks_are_not_split(tmp_path):
    students = ["i\u0307nci_101", "शर्मा_102", "ศักดิ์_103"]
    names = [
        f"{student}_{500 + n}_{file}" for student in students for n, file in enumerate(["a.py", "q1.pdf"])
    ]
    assert list(load_class(write_download(tmp_path, dict.fromkeys(names, "1"), False))) == students
