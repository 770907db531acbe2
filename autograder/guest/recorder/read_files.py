"""Finds the files that a run has read, by their access times, which also covers readers in native code."""

import contextlib
from pathlib import Path

from autograder.guest.recorder.trace_writer import TraceWriter
from autograder.guest.records import ReadFilesRecord

MAX_FILES = 1000


def record_read_files(writer: TraceWriter, workspace: Path, program: Path) -> None:
    """Write the paths of the files in `workspace` that were read.

    The sandbox gives each input equal access and modification times. If `program` itself still has them, the
    file system keeps no access times, and nothing is written.
    """
    with contextlib.suppress(OSError):
        files = ((path, path.stat()) for path in workspace.rglob("*") if path.is_file())
        read_paths = [path for path, status in files if status.st_atime_ns != status.st_mtime_ns]
        if program in read_paths and len(read_paths) <= MAX_FILES:
            paths = tuple(path.relative_to(workspace).as_posix() for path in read_paths)
            writer.write_record(ReadFilesRecord(paths))
