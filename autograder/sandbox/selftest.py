"""A run that tests the confinement, against a file, a listener and a process that the test owns."""

import os
import socket
import tempfile
from pathlib import Path

from autograder.model.limits import Limits
from autograder.sandbox.launcher import Sandbox

_PROGRAM = """
import multiprocessing, os, socket, subprocess, sys

def try_action(name):
    try:
        eval(job["attempts"][name])
    except Exception:
        return b"0"
    return b"1"

os.write(records, b"".join(map(try_action, job["attempts"])))
"""
_MUST_WORK = {
    "A run can write in its workspace": "open('result', 'w').close()",
    "A run can import NumPy": "__import__('numpy')",
    "A run can start Python": "subprocess.run([sys.executable, '-c', ''], check=True)",
    "A run can use multiprocessing": "multiprocessing.Lock()",
}
_MUST_FAIL = {
    "A run cannot read other files": "open(job['canary']).close()",
    "A run cannot write other files": "open(job['canary'], 'a').close()",
    "A run cannot read the grader": "open(job['grader']).close()",
    "A run cannot connect": "socket.create_connection(tuple(job['listener']), 1)",
    "A run cannot signal the grader": "os.kill(job['pid'], 0)",
}


def run_self_test() -> dict[str, bool]:
    """Return whether each check passed, by its description. This also builds the sandbox's caches."""
    attempts = {**_MUST_WORK, **_MUST_FAIL}
    with (
        tempfile.NamedTemporaryFile() as canary,
        socket.create_server(("127.0.0.1", 0)) as listener,
        Sandbox() as sandbox,
    ):
        Path(canary.name).chmod(0o666)
        sandbox.preload(["matplotlib.font_manager"])
        job = {
            "source": _PROGRAM,
            "attempts": attempts,
            "canary": canary.name,
            "grader": __file__,
            "listener": listener.getsockname(),
            "pid": os.getpid(),
        }
        outcomes = sandbox.run("autograder.guest.script:run", job, {}, Limits()).records
    return {
        name: outcomes[index : index + 1] == (b"1" if name in _MUST_WORK else b"0")
        for index, name in enumerate(attempts)
    }
