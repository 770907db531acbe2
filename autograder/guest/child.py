"""A new fork of the server: it receives its configuration, confines itself and calls the entry point."""

import contextlib
import fcntl
import gc
import os
import resource
import signal
import socket
import stat
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from autograder.guest import confinement, protocol

type Entry = Callable[[dict[Any, Any], int], object]

OUT_OF_MEMORY = 251
"""The exit status after a MemoryError that nothing caught."""

_F_SETSIG = 10


def main(
    function: Entry, channel: int, parent_death_pipe: tuple[int, int], server_descriptors: list[int]
) -> NoReturn:
    """Call `function` with the job that arrives on the socket `channel`, and exit with its status."""
    status = 1
    try:
        with socket.socket(fileno=channel) as launcher:
            try:
                _detach_from_server(parent_death_pipe, server_descriptors)
                job, records = _configure_process(launcher)
            except Exception:
                protocol.send_message(launcher, {"error": traceback.format_exc()})
                raise
        status = _call_entry(function, job, records)
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(status)


def _detach_from_server(parent_death_pipe: tuple[int, int], server_descriptors: list[int]) -> None:
    os.setsid()
    signal.set_wakeup_fd(-1)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGXCPU, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform == "linux":
        _kill_group_on_close(parent_death_pipe)
        _reopen_files()
        with contextlib.suppress(OSError):
            score = os.open("/proc/self/oom_score_adj", os.O_WRONLY)
            server_descriptors.append(score)
            os.write(score, b"1000")  # A machine short of memory kills the run, not the grader.
    for descriptor in (*parent_death_pipe, *server_descriptors):
        os.close(descriptor)


def _kill_group_on_close(parent_death_pipe: tuple[int, int]) -> None:
    """Have the kernel kill this process group when the server, which keeps both ends of the pipe, dies."""
    for end in parent_death_pipe:
        fcntl.fcntl(end, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(end, _F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)


def _reopen_files() -> None:
    """Reopen the files that preloaded modules keep open, such as fonts, so that runs share no offsets."""
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        path = f"/proc/self/fd/{descriptor}"
        if descriptor > 2 and os.path.exists(path) and stat.S_ISREG(os.fstat(descriptor).st_mode):
            copy = os.open(path, os.O_RDONLY)
            os.lseek(copy, os.lseek(descriptor, 0, os.SEEK_CUR), os.SEEK_SET)
            os.dup2(copy, descriptor, inheritable=False)
            os.close(copy)


def _configure_process(launcher: socket.socket) -> tuple[dict[Any, Any], int]:
    protocol.send_message(launcher, {"pid": os.getpid()})
    run_config, (output, records, *descriptors) = protocol.receive_message(launcher)
    pipes, ruleset = descriptors[: run_config["pipe_count"]], descriptors[run_config["pipe_count"] :]
    stdin_fd = os.open(os.devnull, os.O_RDONLY)
    for standard, descriptor in enumerate((stdin_fd, output, output)):
        os.dup2(descriptor, standard)
    os.close(stdin_fd)
    os.close(output)
    os.environ.update(run_config["environment"])
    os.umask(0o022)
    tempfile.tempdir = None
    for kind, value in run_config["rlimits"]:
        _lower_limit(kind, value)
    listener = confinement.enter_confinement(run_config["policy"], ruleset) if run_config["policy"] else []
    os.chdir(run_config["workspace"])
    protocol.send_message(launcher, {}, listener)
    for descriptor in (*listener, *ruleset):
        os.close(descriptor)
    if run_config["policy"]:
        confinement.load_main_filter(run_config["policy"])
    protocol.send_message(launcher, {})
    gc.enable()
    return run_config["job"] | ({"channel": pipes} if pipes else {}), records


def _lower_limit(kind: int, value: int) -> None:
    hard_limit = resource.getrlimit(kind)[1]
    value = value if hard_limit == resource.RLIM_INFINITY else min(value, hard_limit)
    resource.setrlimit(kind, (value, value))


def _call_entry(function: Entry, job: dict[Any, Any], records: int) -> int:
    try:
        function(job, records)
    except SystemExit as exit_request:
        return (
            exit_request.code & 0xFF
            if isinstance(exit_request.code, int)
            else int(exit_request.code is not None)
        )
    except MemoryError:
        return OUT_OF_MEMORY
    except BaseException:
        traceback.print_exc()
        return 1
    return 0
