"""The seccomp filters. A call that is not named here fails as if the kernel lacked it."""

import contextlib
import errno
import fcntl
import functools
import mmap
import os
import signal
import socket
import termios
import threading

import pyseccomp as seccomp

from autograder.guest import kernel
from autograder.sandbox.result import MAX_SHARED_MAP

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close dup dup2 dup3
    pipe pipe2 sendfile copy_file_range fsync fdatasync ftruncate fadvise64 flock creat memfd_create
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    link linkat symlink symlinkat mknod mknodat umask
    brk munmap mremap mprotect madvise msync mincore membarrier mbind get_mempolicy
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
    eventfd eventfd2 timerfd_create timerfd_settime timerfd_gettime signalfd signalfd4
    sendto recvfrom recvmsg shutdown getsockname getpeername getsockopt
    fork vfork execve execveat exit exit_group wait4 waitid kill tkill tgkill
    futex set_tid_address set_robust_list rseq arch_prctl restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause
    alarm getitimer setitimer timer_create timer_settime timer_gettime timer_getoverrun timer_delete
    time gettimeofday clock_gettime clock_getres clock_nanosleep nanosleep times
    getpid getppid gettid getuid geteuid getresuid getgid getegid getresgid getgroups getpgrp getpgid getsid
    getrlimit setrlimit getrusage getpriority getcpu getrandom uname sysinfo
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_max
    sched_get_priority_min
"""
# Landlock does not cover metadata, and a run must stay in its process group. Valid programs make these
# calls in passing (shutil.copy, start_new_session), so they report success and do nothing.
_IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr
    setsid setpgid setpriority sched_setaffinity
"""
_UNSUPPORTED = "fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr"
# A descriptor in flight (sendmsg) would keep a deleted file alive where nobody can count it.
_REFUSED = "socket connect bind listen accept accept4 sendmsg sendmmsg ptrace"

_FCNTLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
    *(fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW, fcntl.F_OFD_GETLK, fcntl.F_OFD_SETLK, fcntl.F_OFD_SETLKW),
)
_IOCTLS = (
    termios.TCGETS,
    termios.TIOCGWINSZ,
    termios.FIONREAD,
    termios.FIONBIO,
    termios.FIOCLEX,
    termios.FIONCLEX,
)
_PRCTLS = (1, 15, 16)  # The parent-death signal, and the thread's name.

_CLONE_FILES, _CLONE_PARENT, _CLONE_THREAD, _CLONE_NAMESPACES = 0x400, 0x8000, 0x10000, 0x7E020000
_SOCKET_TYPE = 0xF
_NOTIFY_API_LEVEL = 6  # libseccomp's level for Linux 5.7, which can resume a suspended call.

SECCOMP_CALL: int = seccomp.resolve_syscall(seccomp.Arch.NATIVE, "seccomp")
HANDLER_CALL: int = seccomp.resolve_syscall(seccomp.Arch.NATIVE, "rt_sigaction")
SIGNAL_CALLS = {
    seccomp.resolve_syscall(seccomp.Arch.NATIVE, name): index
    for name, index in (("kill", 1), ("tkill", 1), ("tgkill", 2))
}
"""For each system call that sends a signal, the index of the argument that is the signal number."""


def _match_bits(index: int, value: int, mask: int = 0xFFFFFFFF) -> seccomp.Arg:
    return seccomp.Arg(index, seccomp.MASKED_EQ, mask, value)


@functools.cache
def build_main_filter(truncate_by_path: bool) -> bytes:
    """Return the allowlist as BPF. It allows `truncate` only if `truncate_by_path`."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for action, names in (
        (seccomp.ALLOW, _ALLOWED + " truncate" * truncate_by_path),
        (seccomp.ERRNO(0), _IGNORED),
        (seccomp.ERRNO(errno.EOPNOTSUPP), _UNSUPPORTED),
        (seccomp.ERRNO(errno.EPERM), _REFUSED),
    ):
        for name in names.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name)
    allow = functools.partial(rules.add_rule, seccomp.ALLOW)

    # Before Landlock 3, opening a file to read it could also truncate it.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, _match_bits(flags, 0, os.O_TRUNC))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, _match_bits(flags, mode, os.O_ACCMODE))
    # Threads share their descriptors, so that one poll of a process finds them all.
    forbidden = _CLONE_NAMESPACES | _CLONE_PARENT | _CLONE_THREAD
    allow("clone", _match_bits(0, 0, forbidden))
    allow("clone", _match_bits(0, _CLONE_THREAD | _CLONE_FILES, forbidden | _CLONE_FILES))
    allow("close_range", _match_bits(2, 0))
    allow("mmap", _match_bits(3, 0, mmap.MAP_SHARED))
    allow("mmap", _match_bits(3, 0, mmap.MAP_ANONYMOUS))
    allow("mmap", seccomp.Arg(1, seccomp.LE, MAX_SHARED_MAP))
    # A datagram pair could send to any address.
    allow("socketpair", _match_bits(0, socket.AF_UNIX), _match_bits(1, socket.SOCK_STREAM, _SOCKET_TYPE))
    allow("prlimit64", _match_bits(0, 0))
    for name, index, values in (("fcntl", 1, _FCNTLS), ("ioctl", 1, _IOCTLS), ("prctl", 0, _PRCTLS)):
        for value in values:
            allow(name, _match_bits(index, value))
    return _compile_filter(rules)


@functools.cache
def build_notify_filter() -> bytes:
    """Return BPF that suspends each new process, thread and signal until the supervisor answers."""
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    for call in ("clone", "fork", "vfork", *SIGNAL_CALLS):
        rules.add_rule(seccomp.NOTIFY, call)
    rules.add_rule(
        seccomp.NOTIFY, HANDLER_CALL, _match_bits(0, signal.SIGCHLD), seccomp.Arg(1, seccomp.NE, 0)
    )
    return _compile_filter(rules)


def probe_seccomp_support() -> tuple[bool, bool]:
    """Return whether filters load, and whether user notification is available.

    The probe runs in a temporary thread, so its filters do not affect this process.
    """
    loaded = []
    allow_all = _compile_filter(seccomp.SyscallFilter(seccomp.ALLOW))

    def load_filters() -> None:
        with contextlib.suppress(OSError):
            kernel.prctl(kernel.PR_SET_NO_NEW_PRIVS, 1)
            kernel.load_filter(allow_all)
            loaded.append("filter")
            os.close(kernel.load_listening_filter(allow_all, SECCOMP_CALL))
            loaded.append("notify")

    thread = threading.Thread(target=load_filters)
    thread.start()
    thread.join()
    return "filter" in loaded, "notify" in loaded and seccomp.get_api() >= _NOTIFY_API_LEVEL


def _compile_filter(rules: seccomp.SyscallFilter) -> bytes:
    with contextlib.suppress(OSError):  # A binary tree, from libseccomp 2.5 on, loads faster than a list.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)
    with open(kernel.create_memfd("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
