"""Replays the stored exchanges of an interactive run, and starts the run when the test departs from them."""

from collections.abc import Callable
from typing import Any

from autograder.guest.call_protocol import Kind
from autograder.sandbox import SandboxResult
from autograder.sandbox.interactive import InteractiveRun

MAX_TRANSCRIPT_BYTES = 32_000_000
_FINISH = b""
"""The request of a transcript's last entry, whose reply is the fields of the run's result."""


class RunNotRepeatable(RuntimeError):
    """The program answered the stored requests differently when it ran again."""


class CachedProcess:
    """`stored` holds a request, its time limits and its reply for each exchange.

    `start_run` starts the real process. `save` receives the transcript at the end, or None if it must not
    be used again.
    """

    def __init__(
        self,
        stored: list[list[Any]],
        start_run: Callable[[], InteractiveRun],
        save: Callable[[list[list[Any]] | None, SandboxResult], None],
    ) -> None:
        self._entries = list(stored)
        self._index = self._byte_count = 0
        self._start_run, self._save = start_run, save
        self._run: InteractiveRun | None = None

    def exchange_message(self, request: bytes, time_limits: tuple[float, float] | None) -> bytes | None:
        """Return the reply to `request`. The arguments are those of `InteractiveRun.exchange_message`."""
        if self._is_stored(request):
            reply: bytes | None = self._entries[self._index][2]
        else:
            reply = self._ensure_run().exchange_message(request, time_limits)
            if self._byte_count <= MAX_TRANSCRIPT_BYTES:
                self._entries.append([request, time_limits, reply])
        self._index += 1
        self._byte_count += len(request) + len(reply or b"")
        return reply

    def finish(self) -> SandboxResult:
        """End the process, and return its result without its files and its output."""
        if self._is_stored(_FINISH):
            result = SandboxResult(*self._entries[self._index][2])
        else:
            ended = self._ensure_run().finish()
            result = SandboxResult(ended.exit_reason, ended.detail, b"", ended.records, {})
            self._entries.append([_FINISH, None, list(vars(result).values())])
        self._save(self._entries if self._byte_count <= MAX_TRANSCRIPT_BYTES else None, result)
        return result

    def _is_stored(self, request: bytes) -> bool:
        entries = self._entries
        return self._run is None and self._index < len(entries) and entries[self._index][0] == request

    def _ensure_run(self) -> InteractiveRun:
        """Return the real process, after sending it the requests that the transcript has answered so far."""
        if self._run is None:
            self._run = self._start_run()
            del self._entries[self._index :]
            for request, time_limits, stored_reply in self._entries:
                reply = self._run.exchange_message(request, time_limits) or b""
                # Values may differ, as addresses and clock times do, but the messages must still pair up.
                if reply.startswith(Kind.CALLBACK) != (stored_reply or b"").startswith(Kind.CALLBACK):
                    self._save(None, self._run.finish())
                    raise RunNotRepeatable("The program does not repeat its stored run. Grade again.")
        return self._run
