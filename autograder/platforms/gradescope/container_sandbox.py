"""The sandbox for a Gradescope container: it fits the container's memory and renders no images."""

import contextlib
import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder.model.limits import MB, Limits
from autograder.platforms.gradescope.layout import ContainerLayout
from autograder.sandbox import Sandbox, SandboxResult
from autograder.sandbox.interactive import InteractiveRun
lazy from autograder.trace.parse import parse_errors

RECORDER_MODULE = "autograder.guest.recorder.session"
DEFAULT_CONTAINER_MB = 768
RESERVED_MB = 384
"""For the grader, the fork server, a run's records, and the run's growth between two polls."""
_MIN_RUN_MB = 64
_UNLIMITED_MB = 1 << 30  # cgroups v1 reports the absence of a limit as a value above this.
_CGROUP_LIMIT_PATHS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class ContainerSandbox(Sandbox):
    """Lowers each run's memory limit to `available_mb`."""

    def __init__(self, container: ContainerLayout) -> None:
        super().__init__(private=[container.root])
        self.available_mb = read_container_mb() - RESERVED_MB
        self._was_short_of_memory = False
        self._fitted_runs: list[InteractiveRun] = []

    def run(
        self, entry: str, job: dict[Any, Any], files: Mapping[str, bytes], limits: Limits
    ) -> SandboxResult:
        if mode := {"screen": "none", "as_saved": "files_only"}.get(job.get("pictures", "")):
            job = job | {"pictures": mode}
        fitted_limits = self._fit_limits(limits)
        result = super().run(entry, job, files, fitted_limits)
        if "program" in job and fitted_limits != limits:
            self._record_memory_shortage(result)
        return result

    def start_interactive(
        self, entry: str, job: dict[Any, Any], files: Mapping[str, bytes], limits: Limits
    ) -> InteractiveRun:
        fitted_limits = self._fit_limits(limits)
        run = super().start_interactive(entry, job, files, fitted_limits)
        if fitted_limits != limits:
            self._fitted_runs.append(run)
        return run

    @property
    def was_short_of_memory(self) -> bool:
        """Whether a program ran out of memory under a limit that is lower than the rubric's."""
        for run in [run for run in self._fitted_runs if not run.is_running]:
            self._fitted_runs.remove(run)
            with contextlib.suppress(Exception):  # The item that made the run reports the exception.
                self._record_memory_shortage(run.finish())
        return self._was_short_of_memory

    def _fit_limits(self, limits: Limits) -> Limits:
        return dataclasses.replace(
            limits, memory_mb=min(limits.memory_mb, max(self.available_mb, _MIN_RUN_MB))
        )

    def _record_memory_shortage(self, result: SandboxResult) -> None:
        self._was_short_of_memory |= any(error.kind == "memory" for error in parse_errors(result).problems)


def read_container_mb() -> int:
    """Return the cgroup's memory limit in MB, or `DEFAULT_CONTAINER_MB` if it has none."""
    for path in _CGROUP_LIMIT_PATHS:
        with contextlib.suppress(OSError, ValueError):
            if (limit_mb := int(Path(path).read_text()) // MB) < _UNLIMITED_MB:
                return limit_mb
    return DEFAULT_CONTAINER_MB
