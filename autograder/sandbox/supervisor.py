"""Supervises one run from the host until it exits or exceeds a limit."""

import contextlib
import math
import os
import resource
import select
import signal
import sys
import time
from typing import Any

from autograder.guest.child import OUT_OF_MEMORY
from autograder.model.limits import KB, MB, Limits
from autograder.sandbox.output_buffer import OutputBuffer
from autograder.sandbox.resource_monitor import ResourceMonitor
from autograder.sandbox.result import MAX_RECORD_BYTES, Limit
lazy from autograder.sandbox.seccomp_notify import SeccompNotifier

_POLL_INTERVAL_SECONDS = 0.025
_MAX_DISCARDED_OUTPUT = 256 * MB
"""A run that prints this much more than its output limit is taken to print endlessly, and is killed."""
_MAX_PIPE_SIZE = MB
_MAX_OPEN_FILES = 1024
# Address space that valid programs reserve and do not use.
_THREAD_STACK, _LIBRARIES = 8 * MB, 512 * MB


def build_rlimits(limits: Limits, baseline_bytes: int, has_dedicated_uid: bool) -> list[tuple[int, int]]:
    """Return rlimits slightly above `limits`, which apply between polls and if the supervisor dies.

    `baseline_bytes` is the fork server's address space, or 0 if that is unknown.
    """
    rlimits = [
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_NOFILE, _MAX_OPEN_FILES),
        (resource.RLIMIT_CPU, math.ceil(limits.cpu_seconds) + 1),
        (resource.RLIMIT_FSIZE, max(limits.disk_mb * MB, MAX_RECORD_BYTES) + MB),
    ]
    if baseline_bytes:
        reserved = limits.processes * _THREAD_STACK + _LIBRARIES
        rlimits.append((resource.RLIMIT_AS, baseline_bytes + limits.memory_mb * MB + reserved))
    if has_dedicated_uid:
        rlimits.append((resource.RLIMIT_NPROC, 2 * limits.processes))
    return rlimits


class Supervisor:
    def __init__(self, monitor: ResourceMonitor, output_fd: int) -> None:
        self._monitor = monitor
        self._limits = monitor.limits
        self._pipe = output_fd
        self.output = OutputBuffer(self._limits.output_kb * KB)
        self.self_sent_signals: set[int] = set()
        """The signals that the run sent to its main process. They are known only with a seccomp listener."""
        os.set_blocking(output_fd, False)

    def wait_for_exit(self, control: int, listener: int | None) -> Limit | None:
        """Wait for the exit message on `control`, or kill the run and return the limit that it exceeded."""
        limit = self._poll_until_exit(control, listener)
        if limit:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._monitor.group, signal.SIGKILL)
        return limit

    def _poll_until_exit(self, control: int, listener: int | None) -> Limit | None:
        events = select.poll()
        events.register(control, select.POLLIN)
        events.register(self._pipe, select.POLLIN)
        if listener is not None:
            notifier = SeccompNotifier(listener, self._monitor, self.self_sent_signals)
            events.register(listener, select.POLLIN)
        next_poll_time = time.monotonic() + _POLL_INTERVAL_SECONDS
        while True:
            for descriptor, event in events.poll(max(0, next_poll_time - time.monotonic()) * 1000):
                if descriptor == control:
                    return None
                if not event & select.POLLIN:
                    events.unregister(descriptor)
                elif descriptor == self._pipe and not self._read_output():
                    return "output"
                elif descriptor == listener and not notifier.handle_notification():
                    return "processes"
            if time.monotonic() >= next_poll_time:
                poll_started = time.thread_time()
                if limit := self._monitor.find_exceeded_limit():
                    return limit
                if time.monotonic() >= self._monitor.budget.deadline:
                    return "wall"
                # Walking thousands of files is slow, and must leave the run most of a core.
                next_poll_time = time.monotonic() + max(
                    _POLL_INTERVAL_SECONDS, 2 * (time.thread_time() - poll_started)
                )

    def check_final_usage(self, outcome: dict[str, Any]) -> Limit | None:
        """Return a limit that the exited run exceeded, so that the result does not depend on poll timing."""
        limits, status = self._limits, outcome["status"]
        if not self._read_output():
            return "output"
        if status == -signal.SIGXFSZ or self._monitor.workspace.exceeds_size(limits.disk_mb * MB):
            return "disk"
        if outcome["cpu_seconds"] > self._monitor.budget.cpu_seconds:
            return "cpu"
        peak = outcome["peak_kb"] * KB - self._monitor.baseline.resident if sys.platform == "linux" else 0
        return "memory" if status == OUT_OF_MEMORY or peak > limits.memory_mb * MB else None

    def _read_output(self) -> bool:
        """Drain the output pipe. Return False if the discarded output exceeds `_MAX_DISCARDED_OUTPUT`."""
        with contextlib.suppress(BlockingIOError):
            self.output.append(os.read(self._pipe, _MAX_PIPE_SIZE))
        return self.output.total_bytes <= self._limits.output_kb * KB + _MAX_DISCARDED_OUTPUT
