"""The grader's interface to one fork server."""

import contextlib
import sys
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

from autograder.guest import protocol
from autograder.model.errors import UsageError
from autograder.model.limits import Limits
from autograder.sandbox.interactive import Channel, InteractiveRun
from autograder.sandbox.result import SandboxResult
lazy from autograder.sandbox.run import RetryableRunError, run_once
lazy from autograder.sandbox.server_process import ServerProcess

_GUEST_PREFIX = "autograder.guest."


class Sandbox:
    """Runs one job at a time. `private` paths stay unreadable even inside the Python installation."""

    def __init__(self, *, private: Sequence[Path] = (), confined: bool = True) -> None:
        if sys.platform == "win32":
            raise UsageError("Student code cannot run on Windows. Grade in WSL2 or in the container image.")
        self._private = [path.absolute() for path in private]
        self._confined = confined
        self._preloaded_modules = [_GUEST_PREFIX + "multiprocessing_compat"] if confined else []
        self._resources = contextlib.ExitStack()
        self._server: ServerProcess | None = None
        self._interactive_run: InteractiveRun | None = None
        self._spare: Sandbox | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def preload(self, modules: Sequence[str]) -> None:
        """Have the server import trusted modules, without waiting for it. A missing one is ignored."""
        if spare := self._get_spare_if_busy():
            return spare.preload(modules)
        new_modules = [module for module in modules if module not in self._preloaded_modules]
        server = self._ensure_server()
        self._preloaded_modules += new_modules
        if new_modules:
            with contextlib.suppress(ConnectionError):  # The next run starts another.
                protocol.send_message(server.control, {"preload": new_modules})

    def run(
        self, entry: str, job: dict[Any, Any], files: Mapping[str, bytes], limits: Limits
    ) -> SandboxResult:
        """Call the guest function `entry` (`module:name`) with `job`, in a confined fork under `limits`.

        `files` maps relative paths to the contents that the workspace starts with. What the program itself
        does, including a crash, is a result. An error of the sandbox or the host raises, as does a kill
        from outside.
        """
        if spare := self._get_spare_if_busy():
            return spare.run(entry, job, files, limits)
        return self._run_with_retry(entry, job, files, limits, None)

    def start_interactive(
        self, entry: str, job: dict[Any, Any], files: Mapping[str, bytes], limits: Limits
    ) -> InteractiveRun:
        """Like `run`, but return at once. `job["channel"]` becomes the run's request and reply pipes."""
        if spare := self._get_spare_if_busy():
            return spare.start_interactive(entry, job, files, limits)
        self._ensure_server()
        self._interactive_run = InteractiveRun(partial(self._run_with_retry, entry, job, files, limits))
        return self._interactive_run

    def _get_spare_if_busy(self) -> Sandbox | None:
        """Return a second sandbox while an interactive run occupies this one."""
        if self._interactive_run is None or not self._interactive_run.is_running:
            return None
        self._spare = self._spare or Sandbox(private=self._private, confined=self._confined)
        return self._spare

    def _run_with_retry(
        self,
        entry: str,
        job: dict[Any, Any],
        files: Mapping[str, bytes],
        limits: Limits,
        channel: Channel | None,
    ) -> SandboxResult:
        if not entry.startswith(_GUEST_PREFIX):
            raise ValueError(f"entry must start with {_GUEST_PREFIX!r}, got {entry!r}")
        attempt_run = partial(run_once, entry=entry, job=job, files=files, limits=limits, channel=channel)
        try:
            try:
                return attempt_run(self._ensure_server(), is_retry=False)
            except RetryableRunError:
                self._stop_server()
                return attempt_run(self._ensure_server(), is_retry=True)
        except BaseException:
            self._stop_server()
            raise

    def _ensure_server(self) -> ServerProcess:
        """Return the fork server, after starting one if none is running."""
        if self._server is None or self._server.process.poll() is not None:
            self._stop_server()
            self._server = ServerProcess(self._private, self._confined, self._resources)
            protocol.send_message(self._server.control, {"preload": self._preloaded_modules})
        return self._server

    def close(self) -> None:
        if self._interactive_run is not None and self._interactive_run.is_running:
            with contextlib.suppress(Exception):
                self._interactive_run.finish()
        if self._spare is not None:
            self._spare.close()
        self._stop_server()

    def _stop_server(self) -> None:
        self._server = None
        self._resources.close()
