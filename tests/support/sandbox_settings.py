"""Runs any command line as an ordinary user, as root, or as root in something like default Docker.

    with folder() as directory:             # open to every setting, unlike pytest's tmp_path
        ...                                 # write the class, canaries and so on
        hand_over(setting, directory)
        subprocess.run(command(setting, ["grade", ...], home=directory))

`require(setting)` skips the test where the machine cannot give the setting.
"""

import contextlib
import ctypes
import errno
import functools
import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

SETTINGS = ("user", "root", "docker")
"""In "docker", root has Docker's default capabilities, and neither Landlock nor namespaces."""
DOCKER_WITH_LANDLOCK = "docker-landlock"
DOCKER_WITHOUT_GATE = "docker-no-gate"

ORDINARY_UID = 60600
CHECKOUT = Path(__file__).resolve().parents[2]

_DOCKER_CAPABILITIES = {0, 1, 3, 4, 5, 6, 7, 8, 10, 13, 18, 27, 29, 31}
_NAMESPACES = (0x20000, 0x2000000, 0x4000000, 0x8000000, 0x10000000, 0x20000000, 0x40000000)
_CLONE_NEWNS, _MS_BIND, _MS_REC, _MS_PRIVATE, _PR_CAPBSET_DROP = 0x20000, 0x1000, 0x4000, 0x40000, 24
_NEW_LISTENER = 8


def build_command(setting, arguments, home):
    """`arguments`, run in `setting`. The process id stays the same, so the caller can signal it."""
    return [sys.executable, __file__, setting, str(home), *map(str, arguments)]


def require_setting(setting):
    import pytest

    if reason := _find_unsupported_reason(setting):
        pytest.skip(f"this machine cannot give the setting {setting!r}: {reason}")


@contextlib.contextmanager
def create_shared_directory():
    with tempfile.TemporaryDirectory(prefix="numgrade-test-") as name:
        os.chmod(name, 0o755)
        yield Path(name).resolve()


def transfer_ownership(setting, path):
    """Give `path` to the user that the setting runs as, as an instructor's own files would be."""
    if setting == "user" and os.geteuid() == 0:
        for entry in (path, *path.rglob("*")):
            os.chown(entry, ORDINARY_UID, ORDINARY_UID, follow_symlinks=False)


@functools.cache
def _find_unsupported_reason(setting):
    if sys.platform != "linux":
        return "it is not Linux"
    if setting != "user" and os.geteuid() != 0:
        return "the tests do not run as root"
    check = (
        "from autograder.sandbox.probe import probe_host; raise SystemExit(probe_host().unsupported_reason)"
    )
    result = subprocess.run(
        build_command(setting, [sys.executable, "-c", check], "/"), capture_output=True, text=True
    )
    return result.stderr.strip().splitlines()[-1] if result.returncode else None


def _call_libc(name, *arguments):
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def _become_user(home):
    if os.geteuid() == 0:
        prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
        _expose_paths({*prefixes, *(prefix.resolve() for prefix in prefixes), CHECKOUT})
        os.setgroups([])
        os.setgid(ORDINARY_UID)
        os.setuid(ORDINARY_UID)
        os.environ["HOME"] = home
        os.environ.pop("XDG_CACHE_HOME", None)


def _expose_paths(paths):
    """In a private mount namespace, replace each closed parent of `paths` by one that has only them."""
    closed = {
        path: inaccessible_parents[-1]
        for path in sorted(paths)
        if (
            inaccessible_parents := [
                parent for parent in path.parents if not parent.stat().st_mode & stat.S_IXOTH
            ]
        )
    }
    if not closed:
        return
    _call_libc("unshare", _CLONE_NEWNS)
    _call_libc("mount", None, b"/", None, ctypes.c_ulong(_MS_REC | _MS_PRIVATE), None)
    sources = {path: os.open(path, os.O_PATH) for path in closed}
    for mount_point in set(closed.values()):
        _call_libc("mount", b"tmpfs", bytes(mount_point), b"tmpfs", ctypes.c_ulong(0), b"mode=755")
    for path, source in sources.items():
        path.mkdir(parents=True, exist_ok=True)
        _call_libc(
            "mount", b"/proc/self/fd/%d" % source, bytes(path), None, ctypes.c_ulong(_MS_BIND | _MS_REC), None
        )


def _enter_docker(setting):
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse, unimplemented = seccomp.ERRNO(errno.EPERM), seccomp.ERRNO(errno.ENOSYS)
    for name in ("unshare", "setns", "mount", "umount2", "pivot_root", "io_uring_setup"):
        rules.add_rule(refuse, name)
    for flag in _NAMESPACES:
        rules.add_rule(refuse, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, flag, flag))
    rules.add_rule(unimplemented, "clone3")
    for landlock_call in () if setting == DOCKER_WITH_LANDLOCK else (444, 445, 446):
        rules.add_rule(unimplemented, landlock_call)
    if setting == DOCKER_WITHOUT_GATE:
        rules.add_rule(
            unimplemented, "seccomp", seccomp.Arg(1, seccomp.MASKED_EQ, _NEW_LISTENER, _NEW_LISTENER)
        )
    rules.load()
    last = int(Path("/proc/sys/kernel/cap_last_cap").read_text())
    for capability in set(range(last + 1)) - _DOCKER_CAPABILITIES:
        _call_libc("prctl", _PR_CAPBSET_DROP, ctypes.c_ulong(capability))


if __name__ == "__main__":
    _setting, _home, *_arguments = sys.argv[1:]
    if _setting == "user":
        _become_user(_home)
    elif _setting != "root":
        _enter_docker(_setting)
    os.execvp(_arguments[0], _arguments)
