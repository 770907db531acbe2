"""The sandbox's persistent cache directory, and the temporary directory of each fork server."""

import contextlib
import fcntl
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from autograder.guest.cleanup import open_directory, remove_directory

_PREFIX = "numgrade-sandbox-"
_CLAIMED = "claimed"


def get_cache_directory() -> Path:
    if os.geteuid() == 0:
        return Path("/var/cache/numgrade")  # The same when an image is built and when it runs.
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "numgrade")


@contextlib.contextmanager
def lock_directory(directory: Path, mode: int) -> Iterator[None]:
    """Hold an `flock` of `mode` on `directory`."""
    with open_directory(str(directory)) as descriptor:
        fcntl.flock(descriptor, mode)
        yield


@contextlib.contextmanager
def create_server_directory(parent: Path) -> Iterator[Path]:
    """Yield a new locked directory under `parent`, and delete it afterwards."""
    _delete_stale_directories(parent)
    directory = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
    with lock_directory(directory, fcntl.LOCK_EX):
        try:
            (directory / _CLAIMED).touch()
            yield directory
        finally:
            remove_directory(str(directory))


def _delete_stale_directories(parent: Path) -> None:
    """Delete the directories of graders that were killed together with their servers."""
    for directory in parent.glob(_PREFIX + "*"):
        with contextlib.suppress(OSError):
            if directory.lstat().st_uid == os.geteuid() and (directory / _CLAIMED).exists():
                with lock_directory(directory, fcntl.LOCK_EX | fcntl.LOCK_NB):
                    remove_directory(str(directory))
