"""Reports a read of a student's data copy that does not hold the run's data."""

import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Any

from autograder.guest.recorder.trace_writer import TraceWriter
from autograder.guest.stale_manifest import STALE_MANIFEST


def watch_stale_copies(writer: TraceWriter, workspace: Path) -> None:
    """Consume the manifest in `workspace`, and write an issue when the program reads a file that it lists."""
    manifest = workspace / STALE_MANIFEST
    if not manifest.exists():
        return
    digests = json.loads(manifest.read_bytes())
    manifest.unlink()
    # An earlier program of the submission may have regenerated the file.
    stale_paths = {
        str(path)
        for name, digest in digests.items()
        if (path := workspace / name).is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == digest
    }

    def report_stale_read(event: str, args: tuple[Any, ...]) -> None:
        if event != "open" or not stale_paths or not isinstance(args[0], (str, os.PathLike)):
            return
        if (path := os.path.abspath(args[0])) in stale_paths:
            stale_paths.remove(path)
            if not args[2] & os.O_TRUNC:
                writer.write_environment_issue("data_copy", os.path.relpath(path, workspace))

    sys.addaudithook(report_stale_read)
