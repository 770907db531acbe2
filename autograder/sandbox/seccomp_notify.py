"""Answers seccomp user notifications, which suspend new processes, new threads and signals."""

import contextlib
import ctypes
import errno
import fcntl
import os
import struct
import sys

from autograder.sandbox.processes import call_as_uid
from autograder.sandbox.resource_monitor import ResourceMonitor
from autograder.sandbox.syscalls import HANDLER_CALL, SIGNAL_CALLS

# pyseccomp serves only a listener that it loaded itself, in the same process.
_RECEIVE, _SEND = 0xC0502100, 0xC0182101
_REQUEST = struct.Struct("QIIiIQ6Q")
_RESPONSE = struct.Struct("QqiI")
_CONTINUE = 1
_FLAGS_OFFSET, _SA_RESTART = 8, 0x10000000  # In the kernel's struct sigaction.


class SeccompNotifier:
    """Serves `listener`, and adds each signal that the run sends its main process to `self_sent_signals`."""

    def __init__(self, listener: int, monitor: ResourceMonitor, self_sent_signals: set[int]) -> None:
        self._self_sent_signals = self_sent_signals
        self._listener = listener
        self._monitor = monitor
        self._task_count_bound = 1

    def handle_notification(self) -> bool:
        """Answer one call. Return False, leaving the call suspended, if it would exceed the process limit."""
        request = bytearray(_REQUEST.size)
        with contextlib.suppress(FileNotFoundError, InterruptedError):  # The caller died or was interrupted.
            fcntl.ioctl(self._listener, _RECEIVE, request)
            request_id, caller, _, call, _, _, *arguments = _REQUEST.unpack(request)
            error = 0
            if call in SIGNAL_CALLS:
                target, number = (ctypes.c_int(arguments[i]).value for i in (0, SIGNAL_CALLS[call]))
                error = self._check_signal(target, number)
            elif call == HANDLER_CALL:
                call_as_uid(self._monitor.uid, lambda: _add_sa_restart(caller, arguments[1]))
            elif not self._admit_task():
                return False
            fcntl.ioctl(
                self._listener, _SEND, _RESPONSE.pack(request_id, 0, -error, 0 if error else _CONTINUE)
            )
        return True

    def _admit_task(self) -> bool:
        if self._task_count_bound >= self._monitor.limits.processes:
            self._task_count_bound = self._monitor.count_tasks()
        self._task_count_bound += 1
        return self._task_count_bound <= self._monitor.limits.processes

    def _check_signal(self, target: int, number: int) -> int:
        """Return 0 if the run may send signal `number` to the pid `target`, and otherwise an errno."""
        group = self._monitor.group
        try:
            is_in_run = target in (0, -group) or (target > 0 and os.getpgid(target) == group)
        except ProcessLookupError:
            return errno.ESRCH
        if target in (0, -group, group) or os.path.exists(f"/proc/{group}/task/{target}"):
            self._self_sent_signals.add(number)
        return 0 if is_in_run else errno.EPERM


def _add_sa_restart(caller: int, action: int) -> None:
    """Add SA_RESTART to a new SIGCHLD handler.

    Unlike an ordinary fork, a suspended one fails when a handler interrupts it, so /bin/sh would lose a
    pipeline whose first command exits early.
    """
    with contextlib.suppress(OSError, OverflowError), open(f"/proc/{caller}/mem", "r+b", 0) as memory:
        flags = int.from_bytes(os.pread(memory.fileno(), 8, action + _FLAGS_OFFSET), sys.byteorder)
        os.pwrite(memory.fileno(), (flags | _SA_RESTART).to_bytes(8, sys.byteorder), action + _FLAGS_OFFSET)
