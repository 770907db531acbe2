"""A common tree interface for directories on disk and directories in archives."""

import os
import stat
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import IO

from autograder.intake import names

_IGNORED_NAMES = {
    *(".git", ".hg", ".svn", ".idea", ".vscode", ".vs", ".spyproject", ".virtual_documents", ".history"),
    *("__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".trash", ".cache", "node_modules"),
    *("__pycache__", ".ipynb_checkpoints", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox"),
    *("venv", ".venv", ".conda", ".pixi", "site-packages"),
}
_VIRTUAL_ENVIRONMENT_NAMES = {
    "bin",
    "scripts",
    "lib",
    "lib64",
    "include",
    "share",
    "etc",
    "man",
    "pyvenv.cfg",
}

LINK_REASON = "is a link or a special file; hand in the file itself"


@dataclass(slots=True)
class File:
    size: int
    open: Callable[[], IO[bytes]]


@dataclass(slots=True)
class RejectedNode:
    """An entry that is never read. `reason` is a predicate that follows its name in a message."""

    reason: str


@dataclass(slots=True)
class Directory:
    """The directory at `disk_path`, or, if that is None, an archive directory that holds `members`."""

    disk_path: str | None = None
    members: dict[str, PathNode] = field(default_factory=dict)

    def list_children(self) -> Mapping[str, PathNode]:
        if self.disk_path is None:
            return self.members
        return {name: self.get_child(name) for name in os.listdir(self.disk_path)}

    def get_child(self, name: str) -> PathNode:
        return (
            self.members[name]
            if self.disk_path is None
            else get_disk_node(os.path.join(self.disk_path, name))
        )


type PathNode = File | Directory | RejectedNode


def get_disk_node(path: str) -> PathNode:
    """Return the node at `path`, without following a symbolic link."""
    try:
        status = os.lstat(path)
    except OSError as error:
        return RejectedNode(f"cannot be read: {error.strerror}")
    if stat.S_ISDIR(status.st_mode):
        return (
            Directory(path)
            if os.access(path, os.R_OK | os.X_OK)
            else RejectedNode("cannot be read: no permission")
        )
    if stat.S_ISREG(status.st_mode):
        return File(status.st_size, lambda: open(path, "rb"))
    return RejectedNode(LINK_REASON)


def is_archive(name: str, node: PathNode) -> bool:
    return isinstance(node, File) and names.get_suffix(name) in names.ARCHIVE_SUFFIXES


def filter_ignored(children: Mapping[str, PathNode]) -> dict[str, PathNode]:
    """Return `children` sorted by name, without caches, virtual environments and system files."""
    if "conda-meta" in children:
        return {}
    # A virtual environment can share a directory with the work, so only its own entries are ignored.
    ignored_names = (
        _IGNORED_NAMES | _VIRTUAL_ENVIRONMENT_NAMES if "pyvenv.cfg" in children else _IGNORED_NAMES
    )
    return {
        name: children[name]
        for name in sorted(children)
        if name.lower() not in ignored_names
        and not name.startswith(("._", "~$"))
        and not name.endswith(".pyc")
    }
