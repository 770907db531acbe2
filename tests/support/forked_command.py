"""Runs `grade` in a fork of a process that has only imported the engine, which saves most of its start-up."""

import multiprocessing
import os
import subprocess
import tempfile
from pathlib import Path

from autograder.cli import main

_PRELOADED_MODULES = [
    __name__,
    "pytest",
    "autograder.api",
    "autograder.authoring.verify",
    "autograder.checks.pytest_suite",
    "autograder.cli.progress",
    "autograder.pipeline.local",
    "autograder.platforms.discover",
    "autograder.results.archive",
    "autograder.rubric.load",
]
_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(_PRELOADED_MODULES)


def run_forked_command(arguments, cwd, timeout_seconds):
    """Return the `CompletedProcess` of `grade` with `arguments`, in `cwd` and this process's environment."""
    with tempfile.TemporaryDirectory() as directory:
        output_paths = [Path(directory, name) for name in ("stdout", "stderr")]
        process = _context.Process(
            target=_call_main, args=(arguments, cwd or Path.cwd(), dict(os.environ), output_paths)
        )
        process.start()
        try:
            process.join(timeout_seconds)
        finally:
            process.kill()
            process.join()
        return subprocess.CompletedProcess(arguments, process.exitcode, *map(Path.read_text, output_paths))


def _call_main(arguments, cwd, environment, output_paths):
    for descriptor, path in enumerate(output_paths, 1):
        with path.open("wb") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    main(arguments, prog_name="grade")
