"""A class, packed in each download_format that a platform delivers."""

import io
import stat
import tarfile
import zipfile

from autograder.intake import FileSpec, limits, load_submission
from autograder.platforms.discover import discover_submissions
from tests.support.grading import encode_files, write_files

FILE_SPECS = {
    "program": FileSpec("q3/regression.py", code=True),
    "coeff": FileSpec("q3/coeff.txt"),
    "q1": FileSpec("q1/q1.pdf"),
    "q2": FileSpec("q2/q2.pdf"),
    "readme": FileSpec("README.md"),
}
WORK = {"q3/regression.py": b"print(1)\n", "q3/coeff.txt": b"1\n", "q1/q1.pdf": b"%PDF 1", "README.md": b"Hi"}


def make_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in encode_files(files).items():
            archive.writestr(path, content)
    return buffer.getvalue()


def make_tar(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, content in encode_files(files).items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def prefix_paths(directory, files):
    return {f"{directory}/{path}": content for path, content in files.items()}


def add_ignored_files(files):
    ignored_files = {
        ".git/HEAD": "ref: refs/heads/main",
        ".DS_Store": "\0",
        "env/pyvenv.cfg": "home = /usr/bin",
        "env/bin/activate_this.py": "print(2)",
        "env/lib/python3.11/site-packages/regression.py": "print(3)",
        ".ipynb_checkpoints/regression-checkpoint.py": "print(4)",
    }
    return prefix_paths("My Homework", files | ignored_files) | prefix_paths(
        "__MACOSX/My Homework", {"._regression.py": "\0"}
    )


def make_gradescope_record(number):
    return (
        f"submission_9{number}:\n  :submitters:\n  - :name: Student {number}\n    :sid: '00{number}'\n"
        "  :created_at: 2027-01-04 17:34:00.861687000 Z\n  :score: 0.0\n"
        "  :results:\n    tests:\n    - {name: A, score: 1}\n"
        "  :history:\n  - :created_at: 2020-01-01 00:00:00 Z\n    :submitters: []\n  :status: processed\n"
    )


FORMATS = {
    "folders": lambda n, files: prefix_paths(f"s00{n}", files),
    "zips": lambda n, files: {f"s00{n}.zip": make_zip(add_ignored_files(files))},
    "tars": lambda n, files: {f"s00{n}.tar.gz": make_tar(prefix_paths("./hw", files))},
    "clones": lambda n, files: prefix_paths(f"hw3-submissions/hw3-user{n}", files | {".git/HEAD": "ref"}),
    "canvas zips": lambda n, files: {
        f"student{n}{'_LATE' * (n == 2)}_10{n}_990{n}_hw3-1.zip": make_zip(files)
    },
    "moodle": lambda n, files: prefix_paths(f"Student {n}_10{n}_assignsubmission_file_", files),
    "moodle zips": lambda n, files: {f"Student {n}_10{n}_assignsubmission_file/hw.zip": make_zip(files)},
    "moodle flat": lambda n, files: {f"Student {n}_10{n}_assignsubmission_file_hw.zip": make_zip(files)},
    "gradescope": lambda n, files: prefix_paths(f"assignment_5_export/submission_9{n}", files),
}
LOOSE_FORMATS = {
    "single files": lambda n, files: {f"s00{n}.py": content for content in files.values()},
    "canvas files": lambda n, files: {f"student{n}_10{n}_990{n}_{name}": files[name] for name in files},
}


def pack_download(download_format, works):
    """The files of the download. `works` holds each student's files."""
    files, numbers = {}, range(1, len(works) + 1)
    for number, work in zip(numbers, works, strict=True):
        files |= (FORMATS | LOOSE_FORMATS)[download_format](number, work)
    if download_format == "gradescope":
        files["assignment_5_export/submission_metadata.yml"] = "".join(map(make_gradescope_record, numbers))
    return files


def load_class(path, file_specs=FILE_SPECS, kind=None):
    return {
        entry.student: load_submission(entry)
        for entry in discover_submissions(path, file_specs, kind=kind).entries
    }


def write_download(tmp_path, files, as_zip):
    if as_zip:
        return write_files(tmp_path, {"download.zip": make_zip(files)}) / "download.zip"
    return write_files(tmp_path / "download", files)


def make_zip_with_link():
    buffer, link = io.BytesIO(), zipfile.ZipInfo("regression.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(link, "../canary.txt")
    return buffer.getvalue()


def make_zip_with_index_field(offset, value):
    """A zip whose index says something else about its one file."""
    content = bytearray(make_zip({"regression.py": "print(1)\n" * 99}))
    start = content.index(b"PK\1\2") + offset
    content[start : start + len(value)] = value
    return bytes(content)


def make_nested_zip(depth):
    return make_zip({"inner.zip": make_nested_zip(depth - 1)}) if depth else make_zip(WORK)


INVALID_ARCHIVES = {
    "cut.zip": (lambda: make_zip(WORK)[:-30], "damaged"),
    "cut.tar.gz": (lambda: make_tar(WORK)[:-30], "damaged"),
    "empty.zip": (lambda: b"", "damaged"),
    "checksum.zip": (lambda: make_zip_with_index_field(16, b"1234"), "damaged"),
    "understated.zip": (lambda: make_zip_with_index_field(24, b"\1\0\0\0"), "damaged"),
    "encrypted.zip": (lambda: make_zip_with_index_field(8, b"\1"), "encrypted"),
    "large.zip": (
        lambda: make_zip_with_index_field(24, b"\0\0\0\x7f"),
        f"limit of {limits.MAX_CONTENT_MB} MB",
    ),
    "rar.rar": (lambda: b"Rar!", "hand in a .zip"),
    "up.zip": (lambda: make_zip({"../../canary.txt": "changed"}), "leaves the archive"),
    "windows.zip": (lambda: make_zip({"a\\..\\..\\canary.txt": "changed"}), "leaves the archive"),
    "up.tgz": (lambda: make_tar({"../canary.txt": "changed"}), "leaves the archive"),
    "link.zip": (make_zip_with_link, "is a link"),
    "many.zip": (lambda: make_zip({f"{n}.txt": "" for n in range(limits.MAX_FILES + 1)}), "5,000 files"),
    "deep.zip": (lambda: make_zip({"a/" * 2000 + "x.py": ""}), "Directories are nested"),
    "nested.zip": (lambda: make_nested_zip(limits.MAX_ARCHIVE_DEPTH), "Archives are nested"),
    "long.zip": (lambda: make_zip({"x" * 300: ""}), "255 bytes"),
    "both.zip": (lambda: make_zip({"a": "", "a/b.py": ""}), "both a file and a directory"),
}
