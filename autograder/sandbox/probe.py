"""Detects the host's confinement features, and decides whether they are sufficient."""

import functools
import os
import sys
from dataclasses import dataclass
from pathlib import Path

lazy import py_landlock

from autograder.model.errors import UsageError
lazy from autograder.guest import kernel
lazy from autograder.sandbox.syscalls import probe_seccomp_support

RUN_UIDS = range(60706, 61184)
"""Uids that neither Debian nor systemd hands out, and that a container's 65,536 include."""
LANDLOCK_TRUNCATE, LANDLOCK_SIGNALS = 3, 6


class SandboxUnavailable(UsageError):
    def __str__(self) -> str:
        return (
            f"Student code cannot be confined here: {self.args[0]}. Grade in the container image (see "
            "Dockerfile) or, on Windows, in WSL2. For code that you trust, pass --no-sandbox."
        )


@dataclass(frozen=True)
class HostCapabilities:
    seccomp: bool = False
    seccomp_notify: bool = False
    """Whether seccomp user notification is available, which suspends a call until the grader approves it."""
    landlock: int = 0
    """The ABI version, or 0."""
    dedicated_uids: bool = False
    chroot: bool = False

    @property
    def needs_signal_filtering(self) -> bool:
        return not self.dedicated_uids and self.landlock < LANDLOCK_SIGNALS

    @property
    def unsupported_reason(self) -> str | None:
        if sys.platform != "linux":
            return "the sandbox needs Linux"
        if not self.seccomp:
            return "seccomp is unavailable (it needs the libseccomp2 package, and kernel support)"
        if not self.landlock and not (self.dedicated_uids and self.chroot):
            return "the kernel offers no Landlock (Linux 5.13), and without it the grader must run as root"
        if self.needs_signal_filtering and not self.seccomp_notify:
            return "neither Landlock nor seccomp can stop signals here, so the grader must run as root"
        return None


def require_sandbox() -> None:
    """Raise `SandboxUnavailable` if this host cannot confine a run."""
    if unsupported_reason := probe_host().unsupported_reason:
        raise SandboxUnavailable(unsupported_reason)


@functools.cache
def probe_host() -> HostCapabilities:
    if sys.platform != "linux":
        return HostCapabilities()

    def has_capabilities(*capabilities: int) -> bool:
        return os.geteuid() == 0 and all(
            kernel.get_permitted_capabilities() >> bit & 1 for bit in capabilities
        )

    seccomp, seccomp_notify = _probe_seccomp()
    uid_capabilities = kernel.CAP_SETUID, kernel.CAP_SETGID, kernel.CAP_SETPCAP
    management_capabilities = kernel.CAP_CHOWN, kernel.CAP_DAC_OVERRIDE, kernel.CAP_KILL
    return HostCapabilities(
        seccomp=seccomp,
        seccomp_notify=seccomp_notify,
        landlock=_probe_landlock(),
        dedicated_uids=has_capabilities(*uid_capabilities, *management_capabilities)
        and _are_run_uids_mapped(),
        chroot=has_capabilities(kernel.CAP_SYS_CHROOT, kernel.CAP_MKNOD),
    )


def _probe_landlock() -> int:
    try:
        return py_landlock.get_abi_version()
    except py_landlock.LandlockError:
        return 0


def _probe_seccomp() -> tuple[bool, bool]:
    """Return whether seccomp filters load, and whether user notification is available."""
    try:
        return probe_seccomp_support()
    except RuntimeError, OSError:  # No libseccomp.
        return False, False


def _are_run_uids_mapped() -> bool:
    """Return whether `RUN_UIDS` exist in this user namespace, which may map only root."""
    maps = [path for path in (Path("/proc/self/uid_map"), Path("/proc/self/gid_map")) if path.exists()]
    return all(
        any(
            int(first) <= RUN_UIDS.start and RUN_UIDS.stop <= int(first) + int(count)
            for first, _, count in map(str.split, path.read_text().splitlines())
        )
        for path in maps
    )
