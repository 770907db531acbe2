"""Looks up nodes under a root path. An archive of a class stays open, so each worker indexes it once."""

import os
import threading
import weakref
from functools import lru_cache
from pathlib import Path

from autograder.intake import limits
from autograder.intake.archives import ArchiveStack
from autograder.intake.entry import PathParts
from autograder.intake.tree import Directory, File, PathNode, get_disk_node


def get_node(root: Path, path_parts: PathParts) -> PathNode:
    """Return the node at `path_parts` under `root`."""
    if not path_parts:
        return get_disk_node(str(root))
    return open_directory(root, path_parts[:-1]).get_child(path_parts[-1])


def open_directory(root: Path, path_parts: PathParts) -> Directory:
    """Return the directory at `path_parts` under `root`, opening it if it is an archive."""
    node = get_node(root, path_parts)
    if isinstance(node, Directory):
        return node
    # A forked worker or another thread must not share the position in the open file.
    return _open_cached_archive(
        root, path_parts, _get_stat_signature(root, path_parts), os.getpid(), threading.get_ident()
    ).directory


class _OpenArchive:
    def __init__(self, name: str, file: File) -> None:
        archives = ArchiveStack(limits.CLASS_FACTOR)
        weakref.finalize(self, archives.close)
        self.directory = archives.open_archive(name, file)


@lru_cache(maxsize=8)
def _open_cached_archive(root: Path, path_parts: PathParts, *_cache_key: object) -> _OpenArchive:
    node, name = get_node(root, path_parts), path_parts[-1] if path_parts else root.name
    if not isinstance(node, File):
        raise limits.SubmissionError(f"{name!r} has changed since the class was listed")
    return _OpenArchive(name, node)


def _get_stat_signature(root: Path, path_parts: PathParts) -> tuple[int, ...]:
    """Return the inode, size and change times of the file on disk that contains `path_parts`."""
    path = root
    for name in path_parts:
        if path.is_dir():
            path /= name
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
