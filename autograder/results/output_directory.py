"""The layout of the output directory, and atomic writes to it."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from autograder.model.report import Report

CONTENTS = (
    *("decisions.jsonl", "amendments.jsonl", "drafts", "evidence", "files", "pages", "exports"),
    *("similarity.csv", "similarity.html", "similarity"),
    *("students", "feedback", "grades.csv", "index.html", "sources.json", "reports"),
)
"""What belongs to one assignment. The reports come last, so that an interrupted move is resumed."""


def write_atomically(path: Path, content: bytes, is_durable: bool = False) -> None:
    """Replace `path` with `content`. A reader or a killed writer never sees a partial file.

    With `is_durable`, neither does a reader after a power failure.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, temporary_path = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            if is_durable:
                file.flush()
                os.fsync(descriptor)
        os.replace(temporary_path, path)
    except BaseException:
        Path(temporary_path).unlink(missing_ok=True)
        raise


def get_stat_signature(path: Path) -> tuple[int, ...]:
    """Return a value that changes whenever `path` does, or () if `path` does not exist."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns


@dataclass(frozen=True)
class OutputDirectory:
    root: Path

    def get_report_path(self, student: str) -> Path:
        return self.root / "reports" / f"{student}.json"

    def get_evidence_path(self, student: str) -> Path:
        return self.root / "evidence" / f"{student}.msgpack"

    @property
    def blob_directory(self) -> Path:
        return self.root / "files"

    def get_blob_path(self, name: str) -> Path:
        return self.blob_directory / name

    def get_page_paths(self, student: str) -> tuple[Path, Path]:
        """Return the paths of the staff page and the feedback page of `student`."""
        return self.root / "students" / f"{student}.html", self.root / "feedback" / f"{student}.html"

    def delete_student(self, student: str) -> None:
        """Delete the pages, stored runs and report of `student`."""
        for path in (
            *self.get_page_paths(student),
            self.get_evidence_path(student),
            self.get_report_path(student),
        ):
            path.unlink(missing_ok=True)

    def get_lock(self, name: str) -> FileLock:
        """Return the inter-process lock `name`. The system releases it when its holder exits."""
        return FileLock(self.root / ".locks" / name)

    def list_students(self) -> list[str]:
        return sorted(path.stem for path in (self.root / "reports").glob("*.json"))

    def read_report(self, student: str) -> Report:
        return Report.model_validate_json(self.get_report_path(student).read_bytes())

    def read_reports(self) -> Iterator[Report]:
        return map(self.read_report, self.list_students())

    def write_blob(self, name: str, content: bytes) -> None:
        if not self.get_blob_path(name).exists():
            write_atomically(self.get_blob_path(name), content)
