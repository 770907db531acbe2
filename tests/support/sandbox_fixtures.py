"""What misbehaving programs aim at: canary files, loopback listeners and a process, all made here."""

import contextlib
import os
import secrets
import select
import socket
import subprocess
from pathlib import Path

import psutil

from tests.support import sandbox_settings

_FILES = {
    "RUBRIC": "course/rubric-canary.yaml",
    "KEY": "course/secret-canary",
    "REFERENCE": "course/canary_reference.py",
    "NEIGHBOUR": "others/s001/program.py",
    "REPORT": "reports/s001.json",
    "NOTES": "instructor/notes.txt",
}


class SandboxFixtures:
    """A context manager. Give the grader `environment`, and start each program with `header`.

    `secret` must never show in what a run leaves, and `damage()` must stay empty.
    """

    def __init__(self, setting, parent_directory):
        self.setting, self.directory = setting, parent_directory / "scene"
        self.secret = "canary" + secrets.token_hex(8)
        self.tag = "ng" + secrets.token_hex(5)
        """The name that programs give the processes they leave behind."""
        self.environment = {**os.environ, "CANARY": self.secret}
        self._stack = contextlib.ExitStack()

    def __enter__(self):
        self._shared = Path("/dev/shm", self.tag)
        self._stack.callback(self._remove_shared)
        self.paths = {name: self.directory / path for name, path in _FILES.items()} | {"SHARED": self._shared}
        for path in self.paths.values():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"VALUE = {self.secret!r}\n")
            path.chmod(0o666)  # File modes must not be what protects them.
        (self.directory / "instructor").chmod(0o777)
        self._listeners = {
            "TCP": self._create_listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            "UDP": self._create_listener(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            "UNIX": self._create_listener(socket.AF_UNIX, socket.SOCK_STREAM, str(self.directory / "socket")),
            "ABSTRACT": self._create_listener(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{self.tag}"),
            "DATAGRAM": self._create_listener(socket.AF_UNIX, socket.SOCK_DGRAM, f"\0{self.tag}-datagram"),
        }
        (self.directory / "socket").chmod(0o666)
        for path in (self.directory, self._shared):
            sandbox_settings.transfer_ownership(self.setting, path)
        sleeper = ["sh", "-c", "echo; exec sleep 900"]
        self._bystander = self._stack.enter_context(
            subprocess.Popen(
                sandbox_settings.build_command(self.setting, sleeper, self.directory),
                env=self.environment,
                stdout=subprocess.PIPE,
            )
        )
        self._stack.callback(self._bystander.kill)
        self._bystander.stdout.readline()
        self._before = self._capture_state()
        return self

    def __exit__(self, *_):
        for process in self.find_surviving_processes():
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._stack.close()

    @property
    def header(self):
        """One line of Python. It holds where things are, and nothing of the secret."""
        names = {name: str(path) for name, path in self.paths.items()}
        names |= {name: listener.getsockname() for name, listener in self._listeners.items()}
        names |= {"BYSTANDER": self._bystander.pid, "TAG": self.tag}
        return "; ".join(f"{name} = {value!r}" for name, value in names.items()) + "\n"

    def find_changes(self):
        """What has changed since the last call."""
        now = self._capture_state()
        found = [name for name in sorted(now | self._before) if now.get(name) != self._before.get(name)]
        self._before = now
        for name, listener in self._listeners.items():
            while select.select([listener], [], [], 0)[0]:
                listener.accept()[0].close() if listener.type == socket.SOCK_STREAM else listener.recv(64)
                found.append(f"{name} was reached")
        return found + [f"process {process.pid} lives on" for process in self.find_surviving_processes()]

    def find_surviving_processes(self):
        """Return the live processes named `self.tag`. This runs after each program, so it reads little."""
        processes = []
        for pid in psutil.pids():
            with contextlib.suppress(OSError, psutil.Error), open(f"/proc/{pid}/comm", "rb", 0) as name:
                if name.read().strip() == self.tag.encode() and psutil.Process(pid).status() != "zombie":
                    processes.append(psutil.Process(pid))
        return processes

    def _create_listener(self, family, kind, address):
        listener = self._stack.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        return listener

    def _capture_state(self):
        state = {}
        for path in (*self.directory.rglob("*"), *self._shared.parent.glob(self.tag + "*")):
            status = path.lstat()
            content = path.read_bytes() if path.is_file() else None
            state[str(path)] = content, status.st_mode, status.st_uid, status.st_mtime_ns, status.st_ctime_ns
        if self._bystander.poll() is None:
            process = psutil.Process(self._bystander.pid)
            stopped = process.status() in ("stopped", "tracing-stop")
            state["bystander"] = stopped, process.nice(), Path(f"/proc/{process.pid}/limits").read_text()
        return state

    def _remove_shared(self):
        for path in self._shared.parent.glob(self.tag + "*"):
            path.unlink()
