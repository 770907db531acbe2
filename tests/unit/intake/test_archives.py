import gzip
import os

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.intake import limits
from autograder.model.limits import MB
from tests.support.downloads import INVALID_ARCHIVES, WORK, load_class, make_tar, make_zip, prefix_paths
from tests.support.grading import write_files


@pytest.mark.parametrize("name", INVALID_ARCHIVES)
def test_invalid_archive_fails_only_its_student(tmp_path, name):
    make, cause = INVALID_ARCHIVES[name]
    submissions = load_class(write_files(tmp_path, {name: make(), **prefix_paths("good", WORK)}))
    assert submissions.pop("good").files == WORK
    (bad,) = submissions.values()
    assert cause in bad.problem
    assert not bad.files


def test_links_and_pipes_on_disk_are_not_followed(tmp_path):
    path = write_files(
        tmp_path / "class", prefix_paths("s1", WORK) | prefix_paths("s2", WORK) | prefix_paths("s3", WORK)
    )
    (path / "s1/other").symlink_to(path / "s3")
    os.mkfifo(path / "s2/pipe")
    (path / "s4").symlink_to(path / "s3")
    refused = {
        student: "is a link" in (submission.problem or "") for student, submission in load_class(path).items()
    }
    assert refused == {"s1": True, "s2": True, "s3": False, "s4": True}


def test_a_large_environment_and_a_large_scan_are_within_the_limits(tmp_path):
    environment = {f".venv/lib/{number}.py": "" for number in range(2 * limits.MAX_FILES)}
    work = WORK | {"q1/q1.pdf": bytes(50 * MB)}
    assert load_class(write_files(tmp_path, {"s1.zip": make_zip(work | environment)}))["s1"].files == work


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@example(position=225, change=168)
@given(st.integers(0, len(make_zip(WORK)) - 1), st.integers(1, 255))
def test_corrupted_byte_is_detected_or_harmless(tmp_path_factory, position, change):
    content = bytearray(make_zip(WORK))
    content[position] ^= change
    path = write_files(
        tmp_path_factory.mktemp("class"), {"s1.zip": bytes(content), **prefix_paths("s2", WORK)}
    )
    submission = load_class(path)["s1"]
    assert submission.problem or sorted(submission.files.values()) == sorted(WORK.values())


@pytest.mark.parametrize("content", [gzip.decompress(make_tar(WORK)), make_zip(WORK)], ids=["tar", "zip"])
def test_archive_format_is_detected_from_content(tmp_path, content):
    assert load_class(write_files(tmp_path, {"s1.tar.gz": content}))["s1"].files == WORK


@pytest.mark.parametrize(
    ("raw_name", "expected"),
    [
        ("課題/表示.py".encode("cp932"), "課題/表示.py"),
        ("ソース.py".encode("cp932"), "ソース.py"),
        ("Menü\\a.py".encode("cp437"), "Menü/a.py"),
    ],
)
def test_byte_0x5c_separates_directories_only_outside_a_character(tmp_path, raw_name, expected):
    placeholder = "x" * len(raw_name)
    content = make_zip({placeholder: "1", "README": ""}).replace(placeholder.encode(), raw_name)
    assert set(load_class(write_files(tmp_path, {"s1.zip": content}))["s1"].files) == {expected, "README"}
