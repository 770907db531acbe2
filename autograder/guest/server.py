"""The fork server. It imports trusted modules and forks a child for each run.

Of a run it sees only the entry's name and descriptors that it never reads, so a child inherits nothing of
the rubric or of an earlier run.
"""

import contextlib
import gc
import importlib
import os
import resource
import select
import signal
import socket
import sys
import traceback
from typing import Any

from autograder.guest import child, cleanup, kernel, protocol

_ORPHAN_CHECK_SECONDS = 0.5


def main() -> None:
    control, directory, launcher_pid = socket.socket(fileno=int(sys.argv[1])), sys.argv[2], int(sys.argv[3])
    del sys.argv[1:]
    hard_limit = resource.getrlimit(resource.RLIMIT_DATA)[1]
    resource.setrlimit(resource.RLIMIT_DATA, (hard_limit, hard_limit))  # The soft limit is the grader's own.
    gc.disable()  # Imports make little garbage; the child turns collection on again.
    try:
        with contextlib.suppress(ConnectionError, SystemExit):
            _ForkServer(control, launcher_pid).serve_requests()
    except BaseException:
        traceback.print_exc()
    finally:
        try:
            cleanup.remove_directory(directory)
        finally:
            os._exit(0)


def _handle_sigterm(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


class _ForkServer:
    def __init__(self, control: socket.socket, launcher_pid: int) -> None:
        self._control = control
        self._launcher_pid = launcher_pid
        self._wakeup_reader, self._wakeup_writer = os.pipe()
        os.set_blocking(self._wakeup_writer, False)
        signal.set_wakeup_fd(self._wakeup_writer, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, _handle_sigterm)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        if sys.platform == "linux":
            kernel.prctl(kernel.PR_SET_CHILD_SUBREAPER, 1)

    def serve_requests(self) -> None:
        while True:
            self._wait_readable(self._control.fileno())
            request, descriptors = protocol.receive_message(self._control)
            for module in request.get("preload", ()):
                with contextlib.suppress(Exception):
                    importlib.import_module(module)
            if "entry" in request:
                protocol.send_message(self._control, self._run_entry(request["entry"], descriptors[0]))

    def _wait_readable(self, *descriptors: int) -> list[int]:
        # A fork of the launcher may hold its end of the socket open, so its death needs a check of its own.
        while not (ready := select.select(descriptors, (), (), _ORPHAN_CHECK_SECONDS)[0]):
            if os.getppid() != self._launcher_pid:
                raise ConnectionError
        return ready

    def _run_entry(self, entry: str, channel: int) -> dict[str, Any]:
        try:
            module, _, name = entry.partition(":")
            function = getattr(importlib.import_module(module), name)
        except Exception:
            os.close(channel)
            return {"error": traceback.format_exc()}
        parent_death_pipe = os.pipe()
        gc.freeze()
        pid = os.fork()
        if pid == 0:
            child.main(
                function,
                channel,
                parent_death_pipe,
                [self._control.fileno(), self._wakeup_reader, self._wakeup_writer],
            )
        try:
            os.close(channel)
            return self._wait_for_child(pid)
        finally:
            _kill_group(pid)
            for end in parent_death_pipe:
                os.close(end)

    def _wait_for_child(self, pid: int) -> dict[str, Any]:
        while True:
            ended, status, usage = os.wait4(pid, os.WNOHANG)
            if ended:
                return {
                    "status": os.waitstatus_to_exitcode(status),
                    "cpu_seconds": usage.ru_utime + usage.ru_stime,
                    "peak_kb": usage.ru_maxrss,
                }
            if self._control.fileno() in self._wait_readable(self._control.fileno(), self._wakeup_reader):
                os.kill(pid, signal.SIGKILL)  # The launcher sends nothing during a run, so it has exited.
                raise ConnectionError
            os.read(self._wakeup_reader, 4096)


def _kill_group(group: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.waitpid(-group, 0)
