"""A run's scratch directories. They are populated before it, and measured and read as untrusted input."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath

from autograder.guest.cleanup import open_directory
from autograder.sandbox.result import INPUT_MTIME_NS

WORK, HOME, TEMPORARY = "work", "home", "tmp"
MAX_DEPTH = 64

_BLOCK_SIZE = 4096


class UnmeasurableWorkspace(Exception):
    """The run has put files where they cannot be counted."""


def get_disk_usage(status: os.stat_result) -> int:
    return max(status.st_blocks * 512, _BLOCK_SIZE)


class Workspace:
    def __init__(self, scratch: Path, uid: int | None) -> None:
        self.scratch = scratch
        self._uid = uid
        self._input_inodes: dict[str, int] = {}
        self._input_size = 0

    def write_inputs(self, files: Mapping[str, bytes]) -> None:
        """Write `files`, whose paths start with one of the three directories."""
        directories = {PurePosixPath(name) for name in (WORK, HOME, TEMPORARY)}
        for path in map(PurePosixPath, files):
            if ".." in path.parts:
                raise ValueError(f"{str(path)!r} lies outside the workspace")
            directories.update(path.parents[:-1])
        for directory in sorted(directories):
            os.mkdir(self.scratch / directory)
            self._transfer_ownership(self.scratch / directory)
        for name, content in files.items():
            (self.scratch / name).write_bytes(content)
            os.utime(self.scratch / name, ns=(INPUT_MTIME_NS, INPUT_MTIME_NS))
            self._input_inodes[str(PurePosixPath(name))] = self._transfer_ownership(self.scratch / name)

    def _transfer_ownership(self, path: Path) -> int:
        if self._uid is not None:
            os.chown(path, self._uid, self._uid)
        status = os.stat(path)
        self._input_size += get_disk_usage(status)
        return status.st_ino

    def exceeds_size(self, max_bytes: int) -> bool:
        """Return whether the run has added more than `max_bytes`."""
        remaining = max_bytes + self._input_size
        try:
            for _, status in self._list_entries():
                remaining -= get_disk_usage(status)
                if remaining < 0:
                    return True
        except UnmeasurableWorkspace:
            return True
        return remaining < 0

    def read_written_files(self, max_bytes: int) -> dict[str, bytes]:
        """Return the files that the run created or modified, by relative path. The run must have exited.

        `max_bytes` is the disk limit, and every file of a run that kept to it is returned, unless sparse
        files inflate the total. Beyond the limit, shallow and small files take precedence.
        """
        found = []
        with contextlib.suppress(UnmeasurableWorkspace):
            for path, status in self._list_entries():
                is_unmodified = (
                    status.st_mtime_ns == INPUT_MTIME_NS and self._input_inodes.get(path) == status.st_ino
                )
                is_regular = stat.S_ISREG(status.st_mode) and path.isprintable()
                if path.startswith(WORK + "/") and is_regular and not is_unmodified:
                    found.append((path.count("/"), status.st_size, path))
        files, remaining = {}, max_bytes + self._input_size
        for _, size, path in sorted(found):
            if (charged_size := max(size, _BLOCK_SIZE)) <= remaining:
                with contextlib.suppress(OSError):  # The file is unreadable, or its path is too long.
                    files[path.removeprefix(WORK + "/")] = (self.scratch / path).read_bytes()
                    remaining -= charged_size
        return dict(sorted(files.items()))

    def _list_entries(self) -> Iterator[tuple[str, os.stat_result]]:
        return _walk_directory(str(self.scratch), None, "")


def _walk_directory(name: str, parent: int | None, prefix: str) -> Iterator[tuple[str, os.stat_result]]:
    """Yield the path and status of each entry below `name`, which may change meanwhile. Skip link targets."""
    if prefix.count("/") > MAX_DEPTH:
        raise UnmeasurableWorkspace
    try:
        with open_directory(name, parent) as directory, os.scandir(directory) as entries:
            for entry in entries:
                with contextlib.suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield prefix + entry.name, status
                    if stat.S_ISDIR(status.st_mode):
                        yield from _walk_directory(entry.name, directory, f"{prefix}{entry.name}/")
    except PermissionError as error:
        raise UnmeasurableWorkspace from error
    except OSError as error:
        if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP):
            raise
