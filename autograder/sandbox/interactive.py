"""A run that exchanges messages with the grader, while a thread of the grader supervises it."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass

from autograder.guest import call_protocol
from autograder.sandbox.result import SandboxResult

_EXIT_SECONDS = 10
_TOTAL_WALL_FACTOR = 10
"""All exchanges of a run together may take this many times the wall time of one."""
# What one further exchange of an open request adds to the limits. It is several times the measured cost.
_EXCHANGE_CPU_SECONDS, _EXCHANGE_WALL_SECONDS, _SECONDS_PER_BYTE = 2e-4, 1e-3, 2e-7


@dataclass
class TimeBudget:
    """The time limits of a run. Another thread may move them while the supervisor enforces them."""

    cpu_seconds: float
    deadline: float
    """A value of `time.monotonic`."""
    used_cpu_seconds: float = 0.0
    """What the supervisor measured last."""


@dataclass(frozen=True)
class Channel:
    """The run's ends of the request pipe and the reply pipe, and its moving limits."""

    descriptors: tuple[int, int]
    budget: TimeBudget


class InteractiveRun:
    """Starts `run` in a thread. `run` must return when the process ends or exceeds the channel's budget."""

    def __init__(self, run: Callable[[Channel], SandboxResult]) -> None:
        request_reader, request_writer = os.pipe()
        reply_reader, reply_writer = os.pipe()
        self._reader, self._writer = open(reply_reader, "rb"), open(request_writer, "wb")  # noqa: SIM115
        self._budget = TimeBudget(_EXIT_SECONDS, math.inf)
        self._remaining_wall_seconds = self._total_wall_seconds = 0.0
        self._result: Future[SandboxResult] = Future()
        channel = Channel((request_reader, reply_writer), self._budget)
        threading.Thread(target=self._supervise_run, args=(run, channel), daemon=True).start()

    def _supervise_run(self, run: Callable[[Channel], SandboxResult], channel: Channel) -> None:
        try:
            self._result.set_result(run(channel))
        except BaseException as error:
            self._result.set_exception(error)
        finally:
            # Until now, a program that closes its own ends cannot end a read or a write of the grader.
            for descriptor in channel.descriptors:
                os.close(descriptor)

    @property
    def is_running(self) -> bool:
        return not self._result.done()

    def exchange_message(self, message: bytes, time_limits: tuple[float, float] | None) -> bytes | None:
        """Send `message` and return the reply, or None if the run has ended or broken the protocol.

        `time_limits` are the CPU and wall seconds from now on. None continues under the previous limits.
        """
        budget = self._budget
        if time_limits:
            cpu_seconds, wall_seconds = time_limits
            budget.cpu_seconds = budget.used_cpu_seconds + cpu_seconds
            remaining_total = _TOTAL_WALL_FACTOR * wall_seconds - self._total_wall_seconds
            self._remaining_wall_seconds = min(wall_seconds, remaining_total)
        budget.cpu_seconds += _EXCHANGE_CPU_SECONDS + _SECONDS_PER_BYTE * len(message)
        start_time = time.monotonic()
        budget.deadline = start_time + self._remaining_wall_seconds
        try:
            call_protocol.write_message(self._writer, message)
            reply = call_protocol.read_message(self._reader)
        except OSError:
            return None
        except BaseException:
            self._remaining_wall_seconds = budget.deadline = 0
            raise
        budget.deadline = math.inf  # The grader's own time between exchanges is not charged.
        transfer_seconds = _SECONDS_PER_BYTE * len(reply or b"")
        budget.cpu_seconds += transfer_seconds
        elapsed_seconds = time.monotonic() - start_time
        self._total_wall_seconds += elapsed_seconds
        self._remaining_wall_seconds += _EXCHANGE_WALL_SECONDS + transfer_seconds - elapsed_seconds
        return reply

    def finish(self) -> SandboxResult:
        """Close the channel, which tells the run to exit, and return its result."""
        self._budget.deadline = min(self._budget.deadline, time.monotonic() + _EXIT_SECONDS)
        for stream in (self._writer, self._reader):
            with contextlib.suppress(OSError):
                stream.close()
        return self._result.result()
