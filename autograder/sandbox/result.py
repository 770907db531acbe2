"""The result of one sandboxed run."""

import signal
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from autograder.model.limits import MB, Limits

MAX_RECORD_BYTES = 64 * MB
MAX_SHARED_MAP = 16 * MB
"""The largest anonymous shared mapping. Its pages cannot be counted, so each one is charged this much."""
INPUT_MTIME_NS = 10**18
"""The modification time of a run's input files. Any other time shows that the run wrote the file."""

Limit = Literal["cpu", "wall", "memory", "processes", "output", "disk"]


@dataclass(frozen=True)
class SandboxResult:
    exit_reason: Literal["finished", "crashed"] | Limit
    detail: str
    """The exit status, signal or limit, in words that are safe to show the student."""
    output: bytes
    records: bytes
    written: dict[str, bytes]
    """The regular files that the run wrote in its workspace, by relative path."""


type SandboxCall = Callable[[str, dict[str, Any], Mapping[str, bytes], Limits], SandboxResult]
"""Runs an entry point with a job, files and limits, as `Sandbox.run` and `RunCache.run` do."""


def describe_limit(limit: Limit, limits: Limits) -> str:
    """Return the student's message for a run that exceeded `limit`, one of `limits`."""
    return {
        "cpu": f"CPU time limit: the program computed for more than {limits.cpu_seconds:g} s.",
        "wall": f"Time limit: the program had not ended after {limits.wall_seconds:g} s.",
        "memory": f"Memory limit: the program needed more than {limits.memory_mb} MB.",
        "processes": f"Process limit: the program ran more than {limits.processes} processes and threads.",
        "output": f"Output limit: the program printed far more than {limits.output_kb} KB.",
        "disk": f"Disk limit: the program's files passed {limits.disk_mb} MB, or could not be counted.",
    }[limit]


def describe_exit(status: int) -> str:
    """Return the student's message for the exit `status`, which is negative for a signal."""
    if status >= 0:
        return f"The program ended with exit status {status}."
    return f"The program was ended by {describe_signal(-status)}."


def describe_signal(number: int) -> str:
    return f"signal {number} ({signal.strsignal(number)})"
