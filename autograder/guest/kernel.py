"""The Linux calls that `os` lacks."""

import ctypes
import os
import struct

CAP_CHOWN, CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH = 0, 1, 2
CAP_KILL, CAP_SETGID, CAP_SETUID, CAP_SETPCAP = 5, 6, 7, 8
CAP_SYS_CHROOT, CAP_MKNOD = 18, 27

PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_SECUREBITS = 4, 22, 28
PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS, PR_CAP_AMBIENT = 36, 38, 47

_CAPABILITY_VERSION = 0x20080522
_CLOSE_ON_EXEC = 1
_LANDLOCK_RESTRICT_SELF = 446
_SECCOMP_MODE_FILTER = 2
_SECCOMP_SET_MODE_FILTER = 1
_SECCOMP_NEW_LISTENER = 8
_INSTRUCTION_SIZE = 8

libc = ctypes.CDLL(None, use_errno=True)


class _BpfProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def check_result(result: int) -> int:
    """Return the `result` of a libc call, or raise OSError if it is negative."""
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def prctl(option: int, first: int, second: int = 0) -> None:
    check_result(libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def create_memfd(name: str) -> int:
    """Return a new memfd called `name`. Conda's builds of Python have no `os.memfd_create`."""
    return check_result(libc.memfd_create(name.encode(), _CLOSE_ON_EXEC))


def _build_capability_header() -> ctypes.Array[ctypes.c_char]:
    return ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))


def get_permitted_capabilities() -> int:
    sets = (ctypes.c_uint32 * 6)()
    check_result(libc.capget(_build_capability_header(), sets))
    return int(sets[1] | sets[4] << 32)


def set_capabilities(mask: int, inheritable: int = 0) -> None:
    """Make `mask` this thread's permitted and effective set."""
    low, high = mask & 0xFFFFFFFF, mask >> 32
    check_result(
        libc.capset(_build_capability_header(), struct.pack("6I", low, low, inheritable, high, high, 0))
    )


def set_filesystem_uid(uid: int) -> None:
    """Change this thread's user for file access, and keep its capabilities."""
    libc.setfsgid(uid)
    libc.setfsuid(uid)
    set_capabilities(get_permitted_capabilities())


def enter_landlock(ruleset: int) -> None:
    check_result(libc.syscall(_LANDLOCK_RESTRICT_SELF, ruleset, 0))


def load_filter(bpf: bytes) -> None:
    program = _BpfProgram(len(bpf) // _INSTRUCTION_SIZE, bpf)
    prctl(PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))


def load_listening_filter(bpf: bytes, seccomp_call: int) -> int:
    """Load the user notification filter `bpf`, and return its listener descriptor."""
    program = _BpfProgram(len(bpf) // _INSTRUCTION_SIZE, bpf)
    return check_result(
        libc.syscall(seccomp_call, _SECCOMP_SET_MODE_FILTER, _SECCOMP_NEW_LISTENER, ctypes.byref(program))
    )
