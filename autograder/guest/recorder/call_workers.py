"""Serves requests in forks of the imported program, so that a reset is cheaper than a new import."""

import contextlib
import os
import random
import signal
import stat
import threading
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from autograder.guest.call_protocol import KILLED_STATUS

_RESET_STATUS = 249
_MAX_DESCRIPTOR = 128
_exit_process = os._exit


def serve_in_forks(
    serve_until_reset: Callable[[], None], answer_reset: Callable[[bool], None], root: Path, records: int
) -> NoReturn:
    """Run `serve_until_reset` in one fork after another, while each leaves the files under `root` unchanged.

    `answer_reset` is told whether the state after the import is restored. `records` is the recorder's
    descriptor. The process exits when a fork exits for any reason other than a reset.
    """
    # A fork has none of its parent's threads, so a pool that the import started would never answer.
    if hasattr(os, "fork") and threading.active_count() == 1:
        signature, random_state, is_first = _get_file_signature(root, records), random.getstate(), True
        while _get_file_signature(root, records) == signature:
            if not is_first:
                answer_reset(True)
            is_first = False
            if (pid := os.fork()) == 0:
                random.setstate(random_state)  # The standard library reseeds it in a fork.
                serve_until_reset()
                _exit_process(_RESET_STATUS)
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            if status != _RESET_STATUS:
                is_killed = -status in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT)
                _exit_process(KILLED_STATUS if is_killed else status % 256)
    else:
        serve_until_reset()
    answer_reset(False)
    _exit_process(0)


def _get_file_signature(root: Path, records: int) -> list[object]:
    """Return the state that a fork shares with its parent: the files under `root`, and file offsets."""
    signature: list[object] = []
    for directory, _, names in root.walk():
        signature.append(directory)
        for name in names:
            with contextlib.suppress(OSError):
                status = (directory / name).lstat()
                signature.append((name, status.st_size, status.st_mtime_ns))
    for descriptor in range(3, _MAX_DESCRIPTOR):
        with contextlib.suppress(OSError):
            if descriptor != records and stat.S_ISREG(os.fstat(descriptor).st_mode):
                signature.append(os.lseek(descriptor, 0, os.SEEK_CUR))
    return signature
