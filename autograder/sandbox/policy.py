"""Chooses the layers that confine a sandbox's runs, from the host's capabilities."""

import contextlib
import os
import pwd
import random
import shutil
import socket
import stat
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from autograder.guest import kernel
from autograder.sandbox import syscalls
from autograder.sandbox.chroot import open_chroot
from autograder.sandbox.landlock import build_ruleset
from autograder.sandbox.probe import LANDLOCK_TRUNCATE, RUN_UIDS, HostCapabilities, SandboxUnavailable
from autograder.sandbox.read_allowlist import build_read_allowlist


class SandboxPolicy:
    """Owns a uid, a chroot or a Landlock ruleset until `resources` closes."""

    def __init__(
        self, host: HostCapabilities, private: Sequence[Path], resources: contextlib.ExitStack
    ) -> None:
        self.host = host
        self._resources = resources
        self._allowlist = build_read_allowlist(private)
        self.uid = _claim_uid(resources) if host.dedicated_uids else None
        try:
            self.chroot_directory = (
                None if host.landlock else resources.enter_context(open_chroot(self._allowlist))
            )
        except OSError as error:
            raise SandboxUnavailable(
                f"there is no Landlock, and no chroot could be built ({error})"
            ) from error

    def build_plan(self, support: Path, scratch: Path) -> tuple[dict[str, Any], list[int]]:
        """Return the plan that `guest.confinement` applies, and the Landlock descriptors that it needs.

        A run may read `support` and write `scratch`.
        """
        host = self.host
        shutil.copyfile(
            Path(__file__).parents[1] / "guest" / "multiprocessing_compat.py", support / "sitecustomize.py"
        )
        (support / "sitecustomize.py").chmod(0o644)
        ruleset = []
        if not self.chroot_directory:
            ruleset.append(build_ruleset(host.landlock, self._allowlist, support, scratch))
            self._resources.callback(os.close, ruleset[0])
        plan = {
            "chroot": self.chroot_directory and str(self.chroot_directory),
            "uid": self.uid,
            "capability": self._choose_capability(support),
            "notify_filter": host.seccomp_notify and syscalls.build_notify_filter(),
            "seccomp_call": syscalls.SECCOMP_CALL,
            "filter": syscalls.build_main_filter(
                bool(self.chroot_directory) or host.landlock >= LANDLOCK_TRUNCATE
            ),
        }
        return plan, ruleset

    def _choose_capability(self, support: Path) -> int | None:
        """Return the capability that a run's uid needs to read a Python under root's home, or None.

        Landlock still restricts what the run can open.
        """
        if (
            self.chroot_directory
            or self.uid is None
            or all(map(_is_world_readable, (*self._allowlist.roots, support)))
        ):
            return None
        has_read_search = kernel.get_permitted_capabilities() >> kernel.CAP_DAC_READ_SEARCH & 1
        return kernel.CAP_DAC_READ_SEARCH if has_read_search else kernel.CAP_DAC_OVERRIDE


def _is_world_readable(path: Path) -> bool:
    directories = (*path.parents, *path.resolve().parents)
    return bool(path.stat().st_mode & stat.S_IROTH) and all(
        f.stat().st_mode & stat.S_IXOTH for f in directories
    )


def _claim_uid(resources: contextlib.ExitStack) -> int:
    """Reserve and return a uid that no account or other sandbox uses, until `resources` closes.

    The reservation is an abstract socket name, so the kernel releases it if this process dies.
    """
    claim = resources.enter_context(socket.socket(socket.AF_UNIX))
    for uid in random.SystemRandom().sample(RUN_UIDS, len(RUN_UIDS)):
        try:
            pwd.getpwuid(uid)
        except KeyError:
            with contextlib.suppress(OSError):
                claim.bind(f"\0numgrade-uid-{uid}")
                return uid
    raise SandboxUnavailable(f"every uid from {RUN_UIDS[0]} to {RUN_UIDS[-1]} is in use")
