"""Runs a program in a new interpreter, with the hooks, the loader and the random streams but no sandbox."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

from autograder.guest.recorder import hooks, loading, randomness, trace_writer


def run_plain(path):
    """Return the standard output of the program at `path` under plain Python."""
    return _run_python(path)


def run_recorded(path, entropy=1, salt=None):
    """Return the standard output of the program at `path`, given `entropy` and `salt` for its streams."""
    return _run_python("-m", "tests.support.recorded_process", path, json.dumps([entropy, salt]))


def _run_python(*arguments):
    root = Path(__file__).parents[2]
    result = subprocess.run(
        [sys.executable, *arguments], cwd=root, capture_output=True, text=True, timeout=120
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def _execute_program(path, entropy, salt):
    log = trace_writer.TraceWriter(os.open(os.devnull, os.O_WRONLY), 10_000)
    hooks.install_hooks(log)
    randomness.install_random_streams(log, entropy, salt)
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(path)
    exec(loading.ProgramLoader(log, path.parent).compile_file(path), vars(module))


if __name__ == "__main__":
    _execute_program(Path(sys.argv[1]), *json.loads(sys.argv[2]))
