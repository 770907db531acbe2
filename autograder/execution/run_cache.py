"""Caches runs under a hash of everything that can change them, so that a regrade needs no new run."""

import contextlib
import dataclasses
import functools
import hashlib
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from compression import zstd
from pathlib import Path, PurePosixPath
from typing import Any

import msgpack

from autograder.execution.preload import find_preload_modules
from autograder.execution.transcript import CachedProcess
from autograder.guest.call_protocol import KILLED_STATUS
from autograder.guest.octave.installation import hash_installation
from autograder.model.limits import Limits
from autograder.model.submission import compute_fingerprint
from autograder.rubric.model import Rubric
from autograder.sandbox import Sandbox, SandboxResult
from autograder.sandbox.interactive import InteractiveRun
from autograder.sandbox.result import describe_exit
from autograder.trace.parse import parse_errors
lazy from autograder.sandbox.unconfined import UnconfinedRunner

type Job = dict[str, Any]
type RunJob = Callable[[Job, Mapping[str, bytes]], SandboxResult]
type Schedule = Callable[[RunJob, Sequence[Job], Mapping[str, bytes]], list[SandboxResult]]

MAX_STORED_FILE_BYTES = 1_000_000
MAX_STORED_BYTES = 16_000_000
"""For the files of one run that the rubric does not name."""
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".pdf", ".svg", ".eps", ".tif", ".tiff")


@functools.cache
def _hash_software() -> str:
    """Hash the interpreter, every installed distribution's version, and the code that runs and records."""
    directories = [path for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    installed = sorted(name for path in directories for name in os.listdir(path) if name.endswith("-info"))
    package = Path(__file__).parents[1]
    sources = sorted(
        path for name in ("execution", "guest", "sandbox") for path in (package / name).rglob("*.py")
    )
    digest = hashlib.sha256(repr((sys.version, installed, hash_installation())).encode())
    digest.update(b"".join(source.read_bytes() for source in sources))
    return digest.hexdigest()


def _run_each(run_job: RunJob, jobs: Sequence[Job], files: Mapping[str, bytes]) -> list[SandboxResult]:
    return [run_job(job, files) for job in jobs]


class RunCache:
    """Makes one submission's runs in `sandbox`, or takes them from `stored`, a result of `serialize`.

    `packages` are the rubric's. Written files whose lower-case name is in `kept_names` are stored whole.
    """

    def __init__(
        self,
        sandbox: Sandbox | UnconfinedRunner,
        confined: bool,
        packages: Sequence[str],
        stored: bytes,
        kept_names: Sequence[str] = (),
    ) -> None:
        self.confined = confined
        self.new_runs = 0
        self._sandbox = sandbox
        self._packages = packages
        self._kept_names = sorted(kept_names)
        self._stored: dict[str, list[list[Any]]] = {}
        self._used: dict[str, list[list[Any]]] = {}
        with contextlib.suppress(ValueError, TypeError, msgpack.UnpackException, zstd.ZstdError):
            self._stored = dict(msgpack.unpackb(zstd.decompress(stored)))

    def run(self, entry: str, job: Job, files: Mapping[str, bytes], limits: Limits) -> SandboxResult:
        """Return the result of the guest function `entry` for one `job`."""
        return self.run_jobs(entry, [job], files, limits, _run_each)[0]

    def run_jobs(
        self, entry: str, jobs: Sequence[Job], files: Mapping[str, bytes], limits: Limits, schedule: Schedule
    ) -> list[SandboxResult]:
        """Return the results of running `jobs` through `schedule`.

        They are cached as one, so the files that `schedule` passes between jobs need not be stored.
        """
        key = self._compute_key(entry, jobs, files, limits)
        if key in self._stored:
            self._used[key] = self._stored[key]
            return [SandboxResult(*fields) for fields in self._stored[key]]
        self._sandbox.preload(find_preload_modules(files, self._packages))
        results = schedule(lambda job, given: self._sandbox.run(entry, job, given, limits), jobs, files)
        results = list(map(self._drop_bulk_files, results))
        self.new_runs += 1
        if all(map(_is_reproducible, results)):
            self._used[key] = self._stored[key] = [list(vars(result).values()) for result in results]
        return results

    def open_process(
        self, entry: str, job: Job, files: Mapping[str, bytes], limits: Limits, label: str
    ) -> CachedProcess:
        """Return an interactive run of `entry`. `label` tells it from others that have the same inputs."""
        key = self._compute_key(entry, [job, {"label": label}], files, limits)

        def start_run() -> InteractiveRun:
            self.new_runs += 1
            self._sandbox.preload(find_preload_modules(files, self._packages))
            return self._sandbox.start_interactive(entry, job, files, limits)

        def save_transcript(entries: list[list[Any]] | None, result: SandboxResult) -> None:
            self._stored.pop(key, None)
            if entries is not None and _is_reproducible(result):
                self._used[key] = self._stored[key] = entries

        return CachedProcess(self._stored.get(key, []), start_run, save_transcript)

    def _compute_key(
        self, entry: str, jobs: Sequence[Job], files: Mapping[str, bytes], limits: Limits
    ) -> str:
        inputs = entry, jobs, compute_fingerprint(files), limits, self.confined, self._kept_names
        packed = msgpack.packb((inputs, _hash_software()), default=repr, unicode_errors="replace")
        return hashlib.sha256(packed).hexdigest()

    def serialize(self) -> bytes | None:
        """Return the runs that were used, or None if the stored ones still hold."""
        return zstd.compress(msgpack.packb(self._used, unicode_errors="replace")) if self.new_runs else None

    def _drop_bulk_files(self, result: SandboxResult) -> SandboxResult:
        """Empty the images and large files of `result`. The trace holds what the recorder read from them."""
        written, remaining_bytes = dict.fromkeys(result.written, b""), MAX_STORED_BYTES
        for path, content in result.written.items():
            name = PurePosixPath(path).name.lower()
            fits = len(content) <= min(MAX_STORED_FILE_BYTES, remaining_bytes)
            if name in self._kept_names or (fits and not name.endswith(_IMAGE_SUFFIXES)):
                written[path] = content
                remaining_bytes -= 0 if name in self._kept_names else len(content)
        return dataclasses.replace(result, written=written)


def _is_reproducible(result: SandboxResult) -> bool:
    """Return False if the state of the machine may have ended the run, so that a regrade tries it again."""
    run = parse_errors(result)
    is_interrupted = any(issue.kind == "interrupt" for issue in run.environment_issues)
    is_killed = result.detail == describe_exit(KILLED_STATUS)
    return not (result.exit_reason == "wall" or is_killed or is_interrupted or run.missing_packages)


def open_run_cache(
    rubric: Rubric, sandbox: Sandbox | UnconfinedRunner, confined: bool, stored: bytes = b""
) -> RunCache:
    """Return a `RunCache` for the packages and files of `rubric`."""
    return RunCache(sandbox, confined, rubric.packages, stored, rubric.file_names)
