"""Runs jobs as ordinary subprocesses, on any operating system. It is for the user's own code alone."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import msgpack

from autograder.model.limits import KB, Limits
from autograder.sandbox.interactive import Channel, InteractiveRun, TimeBudget
from autograder.sandbox.result import (
    INPUT_MTIME_NS,
    MAX_RECORD_BYTES,
    SandboxResult,
    describe_exit,
    describe_limit,
)
from autograder.sandbox.variables import RUN_VARIABLES

_POLL_INTERVAL_SECONDS = 0.05


class UnconfinedRunner:
    """Has the methods of `Sandbox` that grading uses, and enforces only the time limits.

    `directory` receives the runs' temporary files.
    """

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def preload(self, modules: Sequence[str]) -> None:
        """Do nothing: each run imports its own modules."""

    def start_interactive(
        self, entry: str, job: dict[Any, Any], files: Mapping[str, bytes], limits: Limits
    ) -> InteractiveRun:
        return InteractiveRun(partial(self.run, entry, job, files, limits))

    def run(
        self,
        entry: str,
        job: dict[Any, Any],
        files: Mapping[str, bytes],
        limits: Limits,
        channel: Channel | None = None,
    ) -> SandboxResult:
        root = Path(tempfile.mkdtemp(dir=self._directory)).resolve()
        workspace = root / "run" / "work"
        workspace.mkdir(parents=True)
        for name, content in files.items():
            (workspace / name).parent.mkdir(parents=True, exist_ok=True)
            (workspace / name).write_bytes(content)
            os.utime(workspace / name, ns=(INPUT_MTIME_NS, INPUT_MTIME_NS))
        (root / "job").write_bytes(msgpack.packb(job))
        (root / "records").touch()
        variables = os.environ | RUN_VARIABLES | {"MPLCONFIGDIR": str(self._directory)}
        del variables["PYTHONNOUSERSITE"]  # The user's packages, numgrade among them, may be there.
        stdin, stdout = channel.descriptors if channel else (subprocess.DEVNULL, subprocess.DEVNULL)
        with (root / "output").open("wb") as output:
            process = subprocess.Popen(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    "autograder.guest.standalone",
                    entry,
                    root / "job",
                    root / "records",
                ],
                stdin=stdin,
                stdout=stdout,
                stderr=output,
                cwd=workspace,
                env=variables,
                start_new_session=True,
            )
        budget = channel.budget if channel else TimeBudget(0, time.monotonic() + limits.wall_seconds)
        status = _wait_for_exit(process, budget)
        written = (path for path in sorted(workspace.rglob("*")) if path.is_file())
        return SandboxResult(
            exit_reason="wall" if status is None else "crashed" if status else "finished",
            detail=describe_limit("wall", limits) if status is None else describe_exit(status),
            output=_read_start(root / "output", limits.output_kb * KB),
            records=_read_start(root / "records", MAX_RECORD_BYTES),
            written={
                path.relative_to(workspace).as_posix(): path.read_bytes()
                for path in written
                if path.stat().st_mtime_ns != INPUT_MTIME_NS
            },
        )


def _read_start(path: Path, max_bytes: int) -> bytes:
    with path.open("rb") as file:
        return file.read(max_bytes)


def _wait_for_exit(process: subprocess.Popen[bytes], budget: TimeBudget) -> int | None:
    """Return the exit status of `process`, or kill it at the deadline of `budget` and return None."""
    try:
        while time.monotonic() < budget.deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(_POLL_INTERVAL_SECONDS)
        return None
    finally:
        if process.poll() is None and hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
