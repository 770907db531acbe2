"""The Landlock ruleset, built once and entered by every run of a sandbox."""

import contextlib
import os
import stat
from pathlib import Path

from py_landlock import AccessFs, PathBeneathAttr, RulesetAttr, RulesetFd, Scope, add_rule, create_ruleset

from autograder.sandbox.probe import LANDLOCK_SIGNALS
from autograder.sandbox.read_allowlist import ReadAllowlist

_READ = AccessFs.READ_FILE | AccessFs.READ_DIR | AccessFs.EXECUTE
_WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
_FILE_RIGHTS = AccessFs.READ_FILE | AccessFs.EXECUTE | _WRITE
_SCRATCH = ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK)
_RIGHTS_BY_ABI = {1: 13, 2: 14}  # Later versions have the 15 that are used here.
_SYSTEM_INFO_PATHS = (
    *("/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu"),
)


def build_ruleset(abi: int, allowlist: ReadAllowlist, support: Path, scratch: Path) -> int:
    """Return a ruleset descriptor that allows reading `allowlist` and `support`, and writing `scratch`."""
    handled = (1 << _RIGHTS_BY_ABI.get(abi, 15)) - 1
    scopes = Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET if abi >= LANDLOCK_SIGNALS else 0
    ruleset = create_ruleset(RulesetAttr(handled_access_fs=handled, scoped=scopes))
    for paths, rights in (
        ([*allowlist.readable_paths, *map(Path, _SYSTEM_INFO_PATHS), support], _READ),
        (allowlist.listable_directories, AccessFs.READ_DIR),
        ([Path(os.devnull)], _READ | _WRITE),
        ([scratch], _SCRATCH),
    ):
        granted = int(rights) & handled
        for path in paths:
            with contextlib.suppress(FileNotFoundError, PermissionError):
                _grant_access(ruleset, path, granted)
    return ruleset


def _grant_access(ruleset: RulesetFd, path: Path, rights: int) -> None:
    descriptor = os.open(path, os.O_PATH)
    try:
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= int(_FILE_RIGHTS)
        add_rule(ruleset, PathBeneathAttr(rights, descriptor))
    finally:
        os.close(descriptor)
