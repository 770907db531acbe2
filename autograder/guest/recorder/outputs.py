"""Reads the binary files that a run wrote, so that their parsers run inside the sandbox."""

import contextlib
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
lazy from scipy.io import loadmat

from autograder.guest.recorder.trace_writer import TraceWriter

MAX_FILES = 100


def _read_mat(path: Path) -> Any:
    return loadmat(path)


def _read_image_size(path: Path) -> Any:
    with Image.open(path) as image:
        return image.size


_READERS: dict[str, Any] = {".npy": np.load, ".npz": lambda path: dict(np.load(path)), ".mat": _read_mat}
_READERS |= dict.fromkeys((".png", ".jpg", ".jpeg"), _read_image_size)


class OutputFileRecorder:
    def __init__(self, writer: TraceWriter, workspace: Path) -> None:
        self._writer = writer
        self._workspace = workspace
        self._initial_files = self._list_files()

    def _list_files(self) -> set[tuple[Path, int]]:
        paths = (path for path in self._workspace.rglob("*") if path.suffix.lower() in _READERS)
        return {(path, path.stat().st_mtime_ns) for path in paths if path.is_file()}

    def record_new_files(self) -> None:
        """Record the arrays and image sizes in the files that the run created or changed."""
        new_files = sorted(self._list_files() - self._initial_files, key=lambda entry: (entry[1], entry[0]))
        if len(new_files) > MAX_FILES:
            self._writer.write_incomplete()
            del new_files[MAX_FILES // 2 : -MAX_FILES // 2]
        for path, _ in sorted(new_files):
            reader = _READERS[path.suffix.lower()]
            role = "image" if reader is _read_image_size else "saved"
            with contextlib.suppress(Exception):
                site = (path.relative_to(self._workspace).as_posix(), 0, role, path.name, "")
                self._writer.write_value(site, reader(path))
