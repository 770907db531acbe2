"""One unconfined sandbox for each process, so that the instructor's own programs share a fork server."""

import atexit
import contextlib
import os
import threading
from collections.abc import Iterator

from autograder.sandbox.launcher import Sandbox

_sandboxes_by_pid: dict[int, tuple[Sandbox, threading.Lock]] = {}
"""A fork keeps its parent's entry unused. Releasing it would delete the parent's directories."""


@contextlib.contextmanager
def use_trusted_sandbox() -> Iterator[Sandbox]:
    """Yield this process's unconfined sandbox, to one thread at a time. It must never run student code."""
    sandbox, lock = _sandboxes_by_pid.setdefault(os.getpid(), (Sandbox(confined=False), threading.Lock()))
    with lock:
        yield sandbox


@atexit.register
def _close_sandbox() -> None:
    if entry := _sandboxes_by_pid.get(os.getpid()):
        entry[0].close()
