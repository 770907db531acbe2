"""Builds the cached chroot that confines runs where the kernel lacks Landlock. It needs root."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from pathlib import Path

from autograder.guest.cleanup import remove_directory
from autograder.sandbox.directories import get_cache_directory, lock_directory
from autograder.sandbox.read_allowlist import ReadAllowlist

_COMPLETION_MARKER = ".complete"  # A marker, because a container cannot rename a directory of its image.
_DEVICES = {"null": 0o666, "zero": 0o444, "random": 0o444, "urandom": 0o444}


@contextlib.contextmanager
def open_chroot(allowlist: ReadAllowlist) -> Iterator[Path]:
    """Yield a chroot that contains the files of `allowlist`, and lock it against deletion.

    It is built on first use, and rebuilt when an allowed root has been modified.
    """
    cache_directory = get_chroot_cache(sys.prefix)
    cache_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    modification_times = [int(root.stat().st_mtime) for root in allowlist.roots]
    chroot_directory = cache_directory / _compute_digest((allowlist, modification_times))
    with contextlib.ExitStack() as in_use:
        with lock_directory(cache_directory, fcntl.LOCK_EX):
            if not (chroot_directory / _COMPLETION_MARKER).exists():
                _delete_unused_chroots(cache_directory)
                _build_chroot(chroot_directory, allowlist)
                (chroot_directory / _COMPLETION_MARKER).touch()
            in_use.enter_context(lock_directory(chroot_directory, fcntl.LOCK_SH))
        yield chroot_directory


def get_chroot_cache(prefix: str) -> Path:
    """Return the directory that stores the chroots of the Python installation at `prefix`."""
    return get_cache_directory() / f"jails-{_compute_digest(prefix)}"


def _compute_digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def _delete_unused_chroots(cache_directory: Path) -> None:
    for chroot_directory in cache_directory.iterdir():
        with (
            contextlib.suppress(BlockingIOError),
            lock_directory(chroot_directory, fcntl.LOCK_EX | fcntl.LOCK_NB),
        ):
            (chroot_directory / _COMPLETION_MARKER).unlink(missing_ok=True)
            remove_directory(str(chroot_directory / "tmp"))
            shutil.rmtree(chroot_directory)


def _build_chroot(chroot_directory: Path, allowlist: ReadAllowlist) -> None:
    for path in allowlist.readable_paths:
        _make_directory(f"{chroot_directory}{path.parent}")
        _mirror_path(str(path), str(chroot_directory))
    # Directories that were split around something hidden have lost their links.
    roots = {root.resolve() for root in allowlist.roots}
    for directory in {path.parent for path in allowlist.readable_paths if not roots.isdisjoint(path.parents)}:
        for path in directory.iterdir():
            if path.is_symlink():
                _mirror_path(str(path), str(chroot_directory))
    for root in allowlist.roots:
        _mirror_links(root, chroot_directory)
    _make_directory(f"{chroot_directory}/dev")
    for name, mode in _DEVICES.items():
        os.mknod(chroot_directory / "dev" / name, stat.S_IFCHR, os.stat(f"/dev/{name}").st_rdev)
        os.chmod(chroot_directory / "dev" / name, mode)
    _make_directory(f"{chroot_directory}/tmp")
    os.chmod(chroot_directory / "tmp", 0o711)


def _make_directory(path: str) -> None:
    if not os.path.isdir(path):
        _make_directory(os.path.dirname(path))
        os.mkdir(path)
        os.chmod(path, 0o755)


def _mirror_path(path: str, chroot_directory: str) -> None:
    """Recreate `path` recursively under `chroot_directory`, without following symbolic links."""
    mode, copy = os.lstat(path).st_mode, chroot_directory + path
    if stat.S_ISDIR(mode):
        if not os.path.exists(copy):
            _make_directory(copy)
            for name in os.listdir(path):
                _mirror_path(f"{path}/{name}", chroot_directory)
        return
    with contextlib.suppress(FileExistsError):
        if stat.S_ISLNK(mode):
            os.symlink(os.readlink(path), copy)
        elif stat.S_ISREG(mode):
            _mirror_file(path, copy, mode)


def _mirror_file(path: str, copy: str, mode: int) -> None:
    # A hard link shares the original's mode, which must let a run read it and never write it.
    if mode & (stat.S_IROTH | stat.S_IWOTH | stat.S_ISUID | stat.S_ISGID) == stat.S_IROTH:
        with contextlib.suppress(OSError):
            os.link(path, copy)
    if not os.path.exists(copy):
        shutil.copy2(path, copy)
        os.chmod(copy, 0o755 if mode & stat.S_IXUSR else 0o644)


def _mirror_links(path: Path, chroot_directory: Path) -> None:
    """Copy every symbolic link on the way to `path`."""
    for step in (*reversed(path.parents), path):
        if step.is_symlink():
            link = step.parent.resolve() / step.name
            _make_directory(f"{chroot_directory}{link.parent}")
            _mirror_path(str(link), str(chroot_directory))
            _mirror_links(link.parent / link.readlink(), chroot_directory)
