"""The host's side of one run: it requests a fork, configures and supervises it, and collects the result."""

import contextlib
import errno
import fcntl
import os
import shutil
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Mapping
from typing import Any

from autograder.guest import kernel, protocol
from autograder.guest.cleanup import empty_directory
from autograder.model.limits import MB, Limits
from autograder.sandbox import processes
from autograder.sandbox.interactive import Channel, TimeBudget
from autograder.sandbox.resource_monitor import ResourceMonitor
from autograder.sandbox.result import (
    MAX_RECORD_BYTES,
    SandboxResult,
    describe_exit,
    describe_limit,
    describe_signal,
)
from autograder.sandbox.server_process import ServerProcess
from autograder.sandbox.supervisor import Supervisor, build_rlimits
from autograder.sandbox.workspace import WORK, Workspace

# What a program's own errors, timers and resource limits raise.
_PROGRAM_SIGNALS = frozenset(
    signal.Signals[f"SIG{name}"]
    for name in ("SEGV", "BUS", "FPE", "ILL", "TRAP", "SYS", "ABRT", "PIPE", "ALRM", "VTALRM", "PROF", "XCPU")
)


class RetryableRunError(RuntimeError):
    """The server died before it forked, or the run was killed and only a retry can tell by whom."""


class RunKilled(RuntimeError):
    """The run was killed by a signal that neither the sandbox nor the program sent."""


def run_once(
    server: ServerProcess,
    entry: str,
    job: dict[Any, Any],
    files: Mapping[str, bytes],
    limits: Limits,
    *,
    is_retry: bool,
    channel: Channel | None = None,
) -> SandboxResult:
    """Run `entry` in a fork of `server`. The other arguments are those of `Sandbox.run`.

    Without seccomp user notification, the sender of a fatal signal is unknown. Such a run raises
    `RetryableRunError`, unless `is_retry`: a program that is killed twice is taken to kill itself.

    With a `channel`, the job gets its descriptors as `channel`, and its budget replaces the time limits.
    """
    workspace = Workspace(server.scratch, server.uid)
    with contextlib.ExitStack() as resources:
        try:
            child = resources.enter_context(_request_child(server, entry))
            run_config, ruleset = server.base_config
            workspace.write_inputs(
                server.read_home_files() | {f"{WORK}/{name}": data for name, data in files.items()}
            )
            group = _receive_pid(child, server)
        except ConnectionError as error:
            raise RetryableRunError(f"The sandbox's server died. {server.read_server_log()}") from error
        records = _create_records_file(resources)
        output, output_writer = os.pipe()
        resources.callback(os.close, output)
        resources.callback(os.close, output_writer)
        baseline = processes.read_memory_usage(f"/proc/{server.process.pid}")
        initial_oom_kill_count = processes.read_oom_kill_count()
        rlimits = build_rlimits(limits, baseline.reserved, has_dedicated_uid=server.uid is not None)
        try:
            pipes = channel.descriptors if channel else ()
            protocol.send_message(
                child,
                {**run_config, "rlimits": rlimits, "job": job, "pipe_count": len(pipes)},
                [output_writer, records, *pipes, *ruleset],
            )
            listener = _wait_until_confined(child, resources)
            budget = (
                channel.budget
                if channel
                else TimeBudget(limits.cpu_seconds, time.monotonic() + limits.wall_seconds)
            )
            supervisor = Supervisor(
                ResourceMonitor(group, server.uid, limits, workspace, records, baseline, budget), output
            )
            limit = supervisor.wait_for_exit(server.control.fileno(), listener)
            outcome = _receive_reply(server.control)[0]
        except ConnectionError as error:
            raise RuntimeError("The sandbox's server died during a run.") from error
        final_limit = supervisor.check_final_usage(outcome)
        limit = limit or final_limit
        if limit != "disk" and shutil.disk_usage(server.scratch).free < MB:  # Its writes may have failed.
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(server.scratch))
        signal_number = -outcome["status"]
        is_unexplained = (
            not limit
            and signal_number > 0
            and signal_number not in _PROGRAM_SIGNALS | supervisor.self_sent_signals
        )
        if (
            is_unexplained
            and signal_number == signal.SIGKILL
            and processes.read_oom_kill_count() > initial_oom_kill_count
        ):
            raise OSError(errno.ENOMEM, "The machine ran out of memory. Grade again, with fewer --jobs")
        if is_unexplained and listener is not None:
            raise RunKilled(
                f"The run was killed from outside, by {describe_signal(signal_number)}. Grade again."
            )
        if is_unexplained and not is_retry and channel is None:
            raise RetryableRunError(f"An unknown process sent {describe_signal(signal_number)} to the run.")
        result = SandboxResult(
            exit_reason=limit or ("crashed" if outcome["status"] else "finished"),
            detail=describe_limit(limit, limits) if limit else describe_exit(outcome["status"]),
            output=supervisor.output.to_bytes(),
            records=os.pread(records, min(os.fstat(records).st_size, MAX_RECORD_BYTES), 0),
            written=workspace.read_written_files(limits.disk_mb * MB),
        )
    empty_directory(str(server.scratch))
    return result


def _request_child(server: ServerProcess, entry: str) -> socket.socket:
    """Ask `server` to fork for `entry`, and return a socket to the child. The server never reads it."""
    local_socket, remote_socket = socket.socketpair()
    with remote_socket, contextlib.suppress(ConnectionError):  # The caller then finds the socket closed.
        protocol.send_message(server.control, {"entry": entry}, [remote_socket.fileno()])
    return local_socket


def _receive_pid(child: socket.socket, server: ServerProcess) -> int:
    """Return the child's pid, which is also its process group id."""
    try:
        return int(_receive_reply(child)[0]["pid"])
    except ConnectionError:
        _receive_reply(server.control)  # Raises the server's error, if it sent one.
        raise


def _wait_until_confined(child: socket.socket, resources: contextlib.ExitStack) -> int | None:
    """Wait until `child` is confined. Return its seccomp listener descriptor, if it has one."""
    listener = next(iter(_receive_reply(child)[1]), None)
    if listener is not None:
        resources.callback(os.close, listener)
    _receive_reply(child)
    return listener


def _receive_reply(channel: socket.socket) -> tuple[dict[str, Any], list[int]]:
    message, descriptors = protocol.receive_message(channel)
    if "error" in message:
        raise RuntimeError(f"The sandbox could not start a run.\n{message['error']}")
    return message, descriptors


def _create_records_file(resources: contextlib.ExitStack) -> int:
    if sys.platform == "linux":  # A full disk cannot cut it short.
        records = kernel.create_memfd("records")
        resources.callback(os.close, records)
    else:
        records = resources.enter_context(tempfile.TemporaryFile()).fileno()  # noqa: SIM115
    fcntl.fcntl(records, fcntl.F_SETFL, os.O_APPEND)
    return records
