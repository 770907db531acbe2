"""Reads the resource usage of a run's processes from /proc. Without /proc, the results are empty."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from autograder.guest import kernel
from autograder.model.limits import KB

_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
_EXITED_ERRORS = FileNotFoundError, ProcessLookupError


@dataclass(frozen=True)
class ProcessInfo:
    directory: str
    """The /proc directory of a live thread. A process whose main thread has exited reports no usage."""
    threads: int
    cpu_seconds: float


@dataclass(frozen=True)
class MemoryUsage:
    reserved: int
    resident: int
    private_bytes: int
    """Anonymous and swapped memory. Pages that forks share are counted in full."""


def _read_bytes(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def list_group_members(group: int) -> list[ProcessInfo]:
    """Return the processes whose process group is `group`."""
    found = []
    for name in os.listdir("/proc") if os.path.isdir("/proc") else ():
        try:
            if name.isdigit() and os.getpgid(int(name)) == group:
                found.append(_read_process_info(f"/proc/{name}"))
        except (*_EXITED_ERRORS, PermissionError):
            continue
    return found


def _read_process_info(directory: str) -> ProcessInfo:
    fields = _read_bytes(f"{directory}/stat").rpartition(b")")[2].split()
    if not fields:
        raise ProcessLookupError
    if fields[0] == b"Z":
        directory += "/task/" + ["", *os.listdir(f"{directory}/task")][-1]
    return ProcessInfo(directory, max(1, int(fields[17])), sum(map(int, fields[11:15])) / _TICKS_PER_SECOND)


def _read_sizes(path: str) -> dict[bytes, int]:
    """Return the `Name: 12 kB` lines of the /proc file `path`, in bytes by name."""
    try:
        lines = [line.split() for line in _read_bytes(path).split(b"\n") if line.endswith(b" kB")]
    except (*_EXITED_ERRORS, PermissionError):
        return {}
    return {line[0].rstrip(b":"): int(line[1]) * KB for line in lines if len(line) == 3 and line[1].isdigit()}


def read_memory_usage(directory: str) -> MemoryUsage:
    found = _read_sizes(f"{directory}/status")
    resident = found.get(b"VmRSS", 0)
    return MemoryUsage(
        found.get(b"VmSize", 0), resident, found.get(b"RssAnon", resident) + found.get(b"VmSwap", 0)
    )


def read_data_bytes() -> int:
    """Return the memory of this process that counts against `RLIMIT_DATA`."""
    return _read_sizes("/proc/self/status").get(b"VmData", 0)


def read_proportional_bytes(directory: str) -> int:
    """Return `private_bytes` with shared pages divided among their processes. It is slower to read."""
    found = _read_sizes(f"{directory}/smaps_rollup")
    return (
        found[b"Pss_Anon"] + found[b"SwapPss"]
        if b"Pss_Anon" in found
        else read_memory_usage(directory).private_bytes
    )


def read_oom_kill_count() -> int:
    """Return how many processes the kernel's OOM killer has killed since boot."""
    with contextlib.suppress(OSError, IndexError):
        return int(_read_bytes("/proc/vmstat").partition(b"\noom_kill ")[2].split(maxsplit=1)[0])
    return 0


def stat_open_files(directory: str) -> Iterator[os.stat_result]:
    with contextlib.suppress(*_EXITED_ERRORS):
        for name in ("exe", *(f"fd/{number}" for number in os.listdir(f"{directory}/fd"))):
            with contextlib.suppress(*_EXITED_ERRORS):
                yield os.stat(f"{directory}/{name}")


def find_mapped_deleted_files(directory: str) -> Iterator[tuple[int, bytes]]:
    """Yield the inode and former path of each deleted file that the process at `directory` maps."""
    with contextlib.suppress(*_EXITED_ERRORS):
        maps = _read_bytes(f"{directory}/maps")
        for line in maps.split(b"\n") if b" (deleted)" in maps else ():
            if line.endswith(b" (deleted)"):
                *_, inode, path = line.split(maxsplit=5)
                yield int(inode), path


def call_as_uid[T](uid: int | None, function: Callable[[], T]) -> T:
    """Return `function()`, called in a temporary thread whose file system uid is `uid`, unless that is None.

    In a container root lacks CAP_SYS_PTRACE, so it can inspect a process only as that process's user.
    """
    if uid is None:
        return function()
    with ThreadPoolExecutor(1, initializer=kernel.set_filesystem_uid, initargs=(uid,)) as thread:
        return thread.submit(function).result()
