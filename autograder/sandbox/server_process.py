"""Starts a fork server in a clean environment, with the directories and the policy that its runs use."""

import contextlib
import functools
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.sandbox.directories import create_server_directory, get_cache_directory
from autograder.sandbox.probe import probe_host, require_sandbox
from autograder.sandbox.read_allowlist import PACKAGE_PARENT, find_package_directories
from autograder.sandbox.variables import RUN_VARIABLES
from autograder.sandbox.workspace import HOME, TEMPORARY, WORK
lazy from autograder.sandbox.policy import SandboxPolicy

_STOP_TIMEOUT_SECONDS = 5
_BOOTSTRAP_SOURCE = (
    "import sys; sys.path[0] = sys.argv.pop(); import autograder; del sys.path[0];"
    "sys.path += [path for path in sys.argv.pop().split(':') if path not in sys.path];"
    "from autograder.guest.server import main; main()"
)


class ServerProcess:
    """A fork server and its directories, which exist until `resources` closes."""

    def __init__(self, private: Sequence[Path], confined: bool, resources: contextlib.ExitStack) -> None:
        self._policy = None
        if confined:
            require_sandbox()
            self._policy = SandboxPolicy(probe_host(), private, resources)
        self.uid = self._policy.uid if self._policy else None
        self._chroot_directory = self._policy.chroot_directory if self._policy else None
        parent = (
            self._chroot_directory / "tmp"
            if self._chroot_directory
            else Path(tempfile.gettempdir()).resolve()
        )
        self._directory = resources.enter_context(create_server_directory(parent))
        self.scratch, self._support = self._directory / "run", self._directory / "support"
        for directory in (self.scratch, self._support):
            directory.mkdir()
            directory.chmod(0o755)
        if self.uid is not None:
            self._directory.chmod(0o710)
            os.chown(self._directory, -1, self.uid)
        self._fonts = _get_font_cache(fallback=self._directory)
        self._log = resources.enter_context(open(self._directory / "log", "a+b"))  # noqa: SIM115
        self.control, remote_socket = socket.socketpair()
        resources.enter_context(self.control)
        with remote_socket:
            self.process = self._spawn_server(remote_socket.fileno())
        resources.callback(self._stop_server)

    def _stop_server(self) -> None:
        self.process.terminate()  # The server first kills and reaps the current run.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_STOP_TIMEOUT_SECONDS)
        self.process.kill()
        self.process.wait()

    def _spawn_server(self, control: int) -> subprocess.Popen[bytes]:
        environment = {
            **RUN_VARIABLES,
            **{name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ},
            "PATH": f"{os.path.dirname(sys.executable)}:/usr/bin:/bin",
            "HOME": str(self._directory),
            "TMPDIR": str(self._directory),
            "MPLCONFIGDIR": str(self._fonts),
        }
        arguments = (
            str(control),
            self._directory,
            str(os.getpid()),
            ":".join(find_package_directories()),
            PACKAGE_PARENT,
        )
        return subprocess.Popen(
            [sys.executable, "-c", _BOOTSTRAP_SOURCE, *arguments],
            env=environment,
            cwd=self._support,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            pass_fds=[control],
            start_new_session=True,  # It must survive a kill of the grader's group, to clean up.
        )

    def read_server_log(self) -> str:
        return os.pread(self._log.fileno(), 8192, 0).decode(errors="replace")

    @functools.cached_property
    def base_config(self) -> tuple[dict[str, Any], list[int]]:
        """The configuration that every child receives, and the descriptors that go with it."""
        scratch, support = (
            str(p).removeprefix(str(self._chroot_directory or "")) for p in (self.scratch, self._support)
        )
        environment = {
            "HOME": f"{scratch}/{HOME}",
            "MPLCONFIGDIR": f"{scratch}/{HOME}",
            "TMPDIR": f"{scratch}/{TEMPORARY}",
            "PYTHONWARNINGS": "ignore:resource_tracker",  # It would complain, or not, as it is killed.
            "PYTHONPATH": ":".join([support, *find_package_directories()]),
        }
        plan, ruleset = self._policy.build_plan(self._support, self.scratch) if self._policy else (None, [])
        return {"environment": environment, "workspace": f"{scratch}/{WORK}", "policy": plan}, ruleset

    def read_home_files(self) -> dict[str, bytes]:
        """Return the files of a run's home: a copy of the font cache, which Matplotlib needs writable."""
        return {f"{HOME}/{path.name}": path.read_bytes() for path in self._fonts.glob("fontlist-*.json")}


def _get_font_cache(fallback: Path) -> Path:
    directory = get_cache_directory() / "matplotlib"
    with contextlib.suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
    return directory if os.access(directory, os.W_OK) else fallback
