"""Deletes a run's files, whatever their depth or mode, without following symbolic links."""

import contextlib
import errno
import os
from collections.abc import Iterator


@contextlib.contextmanager
def open_directory(name: str, parent: int | None = None) -> Iterator[int]:
    directory = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    try:
        yield directory
    finally:
        os.close(directory)


def empty_directory(path: str) -> None:
    """Delete the contents of `path`. Subdirectories move up first, to bound path length and recursion."""
    with open_directory(path) as root:
        while nonempty_names := _delete_leaves(root):
            for name in nonempty_names:
                with open_directory(name, root) as directory:
                    for child_name in _delete_leaves(directory):
                        os.rename(child_name, os.urandom(12).hex(), src_dir_fd=directory, dst_dir_fd=root)


def _delete_leaves(directory: int) -> list[str]:
    """Delete the files and empty subdirectories of `directory`. Unlock the rest and return their names."""
    nonempty_names = []
    for entry in list(os.scandir(directory)):
        if not entry.is_dir(follow_symlinks=False):
            os.unlink(entry.name, dir_fd=directory)
            continue
        try:
            os.rmdir(entry.name, dir_fd=directory)
        except OSError as error:
            if error.errno != errno.ENOTEMPTY:
                raise
            if not os.access(entry.name, os.R_OK | os.W_OK | os.X_OK, dir_fd=directory):
                os.chmod(entry.name, 0o700, dir_fd=directory)
            nonempty_names.append(entry.name)
    return nonempty_names


def remove_directory(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):  # The server and the launcher both delete it.
        empty_directory(path)
        os.rmdir(path)
