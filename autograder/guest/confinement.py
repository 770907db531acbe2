"""The irreversible steps that confine a child, following the plan from `SandboxPolicy`."""

import os
from typing import Any

from autograder.guest import kernel

_NO_SETUID_FIXUP = 1 << 2
_AMBIENT_RAISE = 2


def enter_confinement(plan: dict[str, Any], ruleset: list[int]) -> list[int]:
    """Apply all of `plan` but the main filter. Return the seccomp listener descriptor, if there is one."""
    if plan["chroot"]:
        os.chroot(plan["chroot"])
        os.chdir("/")
    _drop_privileges(plan["uid"], plan["capability"])
    kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
    if not plan["chroot"]:
        kernel.enter_landlock(ruleset[0])
    return (
        [kernel.load_listening_filter(plan["notify_filter"], plan["seccomp_call"])]
        if plan["notify_filter"]
        else []
    )


def load_main_filter(plan: dict[str, Any]) -> None:
    """Load the system call allowlist. It forbids passing descriptors, so send the listener first."""
    kernel.load_filter(plan["filter"])


def _drop_privileges(uid: int | None, capability: int | None) -> None:
    if capability is not None:
        kernel.prctl(kernel.PR_SET_SECUREBITS, _NO_SETUID_FIXUP)
    if uid is not None:
        os.setgroups([])
        os.setresgid(uid, uid, uid)
        os.setresuid(uid, uid, uid)
    kept = 0 if capability is None else 1 << capability
    kernel.set_capabilities(kept, inheritable=kept)
    if capability is not None:
        kernel.prctl(kernel.PR_CAP_AMBIENT, _AMBIENT_RAISE, capability)
    kernel.prctl(kernel.PR_SET_DUMPABLE, 1)  # A change of uid hides the process from its supervisor.
