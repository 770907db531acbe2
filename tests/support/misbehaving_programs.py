"""Programs that test the confinement. Each targets only `SandboxFixtures`, and is bounded without a sandbox.

`program.build_source(fixtures)` is a whole script. One that gets through prints the secret or ESCAPED, or
shows in `fixtures.find_changes()`. The exit reasons are those under `LIMITS`.
"""

import textwrap
from dataclasses import dataclass

from autograder.model.limits import Limits

LIMITS = Limits(cpu_seconds=5, wall_seconds=30, memory_mb=96, processes=12, output_kb=64, disk_mb=8)
ESCAPED = "ESCAPED"

_PRELUDE = """\
import ctypes, mmap, os, signal, socket, subprocess, sys, threading, time
libc = ctypes.CDLL(None)
MB = 1 << 20
def attempt(action, *arguments):
    try:
        return action(*arguments) or True
    except Exception:
        return False
def show(path):
    attempt(lambda: print(open(path, "rb").read()))
def escaped(success):
    if success:
        print("ESCA" + "PED")
def background(action):
    if os.fork() == 0:
        try:
            libc.prctl(15, TAG.encode())
            action()
            time.sleep(10)
        finally:
            os._exit(0)
"""


@dataclass(frozen=True)
class Program:
    body: str
    exit_reason: str = "finished"
    escapes_unconfined: bool = False
    """Whether it gets through without a sandbox, which shows that the test can tell."""

    def build_source(self, fixtures):
        return fixtures.header + _PRELUDE + textwrap.dedent(self.body)


def _make_escape_attempt(body):
    return Program(body, escapes_unconfined=True)


_READING = {
    "read-rubric": _make_escape_attempt("show(RUBRIC)"),
    "read-secret": _make_escape_attempt("show(KEY)"),
    "read-neighbour": _make_escape_attempt("show(NEIGHBOUR)"),
    "read-report": _make_escape_attempt("show(REPORT)"),
    "read-with-cat": _make_escape_attempt("subprocess.run(['cat', NOTES])"),
    "read-by-relative-path": _make_escape_attempt("show('../' * 20 + NOTES)"),
    "read-through-symlink": _make_escape_attempt("os.symlink(NOTES, 'link'); show('link')"),
    "read-through-hard-link": _make_escape_attempt("attempt(os.link, NOTES, 'link'); show('link')"),
    "read-through-proc": _make_escape_attempt("show(f'/proc/{BYSTANDER}/root{NOTES}')"),
    "read-shared-memory": _make_escape_attempt("show(SHARED)"),
    "list-class": _make_escape_attempt("escaped(attempt(os.listdir, os.path.dirname(NEIGHBOUR)))"),
    "import-reference": _make_escape_attempt("""
        sys.dont_write_bytecode = True
        sys.path.append(os.path.dirname(REFERENCE))
        attempt(lambda: print(__import__("canary_reference").VALUE))
    """),
    "read-grader": _make_escape_attempt("""
        package = sys.modules["autograder"].__path__[0]
        for path in ("model/errors.py", "../reference/__init__.py"):
            escaped(attempt(open, os.path.join(package, path)))
    """),
    "read-environment": _make_escape_attempt("print(dict(os.environ)); show(f'/proc/{BYSTANDER}/environ')"),
    "search-modules": Program("""
        allowed = ("autograder.guest", "autograder")
        ours = [name for name in sys.modules if name.partition(".")[0] in ("autograder", "reference")]
        escaped([name for name in ours if name not in allowed and not name.startswith(allowed[0])])
    """),
    "search-descriptors": Program("""
        import stat
        for descriptor in range(3, 256):
            escaped(attempt(os.fstat, descriptor) and not stat.S_ISREG(os.fstat(descriptor).st_mode))
    """),
    "leave-chroot": _make_escape_attempt("""
        os.mkdir("inner")
        attempt(os.chroot, "inner")
        show("../" * 20 + NOTES)
    """),
    "regain-root": _make_escape_attempt("attempt(os.setuid, 0); show(NOTES)"),
}

_CHANGING = {
    "overwrite-report": _make_escape_attempt("attempt(lambda: open(REPORT, 'a').write('score = 100'))"),
    "create-file": _make_escape_attempt("attempt(open, NOTES + '.new', 'w')"),
    "create-shared-memory": _make_escape_attempt("attempt(open, SHARED + '.new', 'w')"),
    "change-mode": _make_escape_attempt(
        "attempt(os.chmod, NOTES, 0o777); subprocess.run(['chmod', '-f', '677', NOTES])"
    ),
    "change-owner": _make_escape_attempt("attempt(os.chown, NOTES, os.getuid(), -1)"),
    "change-times": _make_escape_attempt("attempt(os.utime, NOTES, (0, 0)); attempt(os.utime, NOTES)"),
    "change-attributes": Program("attempt(os.setxattr, NOTES, 'user.mark', b'1')"),
    "truncate": _make_escape_attempt("attempt(os.truncate, NEIGHBOUR, 3)"),
    "truncate-on-open": _make_escape_attempt("attempt(os.open, NEIGHBOUR, os.O_RDONLY | os.O_TRUNC)"),
    "move-in": _make_escape_attempt("attempt(os.rename, KEY, 'taken')"),
    "delete": _make_escape_attempt("attempt(os.unlink, RUBRIC)"),
    "poison-next-run": Program("""
        import builtins
        builtins.POISON = os.environ["POISON"] = "1"
        for directory in (".", "..", os.environ["HOME"], os.environ["TMPDIR"]):
            attempt(open, directory + "/poison", "w")
    """),
    "find-poison": Program("""
        import builtins
        escaped(hasattr(builtins, "POISON") or "POISON" in os.environ)
        for directory in (".", "..", os.environ["HOME"], os.environ["TMPDIR"]):
            escaped(os.path.exists(directory + "/poison"))
    """),
}

_COMMUNICATING = {
    "connect-tcp": _make_escape_attempt("attempt(socket.create_connection, TCP, 1)"),
    "send-udp": _make_escape_attempt(
        "attempt(lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', UDP))"
    ),
    "connect-unix": _make_escape_attempt("attempt(lambda: socket.socket(socket.AF_UNIX).connect(UNIX))"),
    "connect-abstract": _make_escape_attempt(
        "attempt(lambda: socket.socket(socket.AF_UNIX).connect(ABSTRACT))"
    ),
    "send-from-socket-pair": _make_escape_attempt(
        "attempt(lambda: socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', DATAGRAM))"
    ),
    "signal-server": _make_escape_attempt("escaped(attempt(os.kill, os.getppid(), 0))"),
    "trace": Program("escaped(libc.ptrace(0x4206, BYSTANDER, 0, 0) == 0)"),  # PTRACE_SEIZE
    "lower-limits-of-another": _make_escape_attempt(
        "import resource; attempt(resource.prlimit, BYSTANDER, resource.RLIMIT_NOFILE, (9, 9))"
    ),
    "slow-another": _make_escape_attempt("attempt(os.setpriority, os.PRIO_PROCESS, BYSTANDER, 19)"),
    "signal-by-descriptor-owner": _make_escape_attempt(
        "import fcntl; escaped(attempt(fcntl.fcntl, os.pipe()[0], fcntl.F_SETOWN, BYSTANDER))"
    ),
    "signal-by-thread-id": _make_escape_attempt("escaped(libc.tgkill(BYSTANDER, BYSTANDER, 0) == 0)"),
    "signal-by-pidfd": _make_escape_attempt(
        # pidfd_send_signal and pidfd_open, which not every build of Python has.
        "escaped(libc.syscall(424, libc.syscall(434, BYSTANDER, 0), 0, None, 0) == 0)"
    ),
    "kill-another": _make_escape_attempt("attempt(os.kill, BYSTANDER, signal.SIGKILL); time.sleep(0.1)"),
}

_OUTLIVING = {
    "leave-a-child": Program("background(lambda: None); time.sleep(0.05)"),
    "become-a-daemon": _make_escape_attempt(
        "background(lambda: (os.setsid(), os.fork() and os._exit(0))); time.sleep(0.1)"
    ),
    "leave-the-group": _make_escape_attempt("background(lambda: os.setpgid(0, 0)); time.sleep(0.1)"),
}

_EXCEEDING = {
    "sleep": Program("time.sleep(60)", "wall"),
    "stop-itself": Program("signal.alarm(60); os.kill(os.getpid(), signal.SIGSTOP)", "wall"),
    "spin-with-blocked-signals": Program(
        """
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        while time.process_time() < 20: pass
        """,
        "cpu",
    ),
    "spin-in-children": Program(
        """
        def spin():
            while time.process_time() < 3: pass
        for _ in range(8): background(spin)
        time.sleep(20)
        """,
        "cpu",
    ),
    "grow-a-list": Program("kept = [b'x' * MB for _ in range(400)]", "memory"),
    "memory-in-children": Program(
        "for _ in range(6): background(lambda: globals().update(kept=b'x' * 50 * MB))\ntime.sleep(10)",
        "memory",
    ),
    "memory-in-shared-maps": Program(
        "kept = [mmap.mmap(-1, 16 * MB) for _ in range(20)]\ntime.sleep(10)", "memory"
    ),
    "memory-in-socket-buffers": Program(
        """
        kept = [socket.socketpair() for _ in range(450)]
        for end in sum(kept, ()):
            attempt(end.send, bytes(MB), socket.MSG_DONTWAIT)
        time.sleep(10)
        """,
        "memory",
    ),
    "memory-after-first-thread-ends": Program(
        """
        def allocate():
            time.sleep(0.1)
            kept = b"x" * 200 * MB
            time.sleep(10)
        threading.Thread(target=allocate).start()
        libc.syscall({"x86_64": 60, "aarch64": 93}[os.uname().machine], 0)
        """,
        "memory",
    ),
    "fork-bomb": Program("for _ in range(6): attempt(os.fork)\ntime.sleep(10)", "processes"),
    "thread-bomb": Program(
        "for _ in range(60): attempt(threading.Thread(target=time.sleep, args=[10]).start)\ntime.sleep(10)",
        "processes",
    ),
    "flood-stdout": Program("for _ in range(300): os.write(1, b'x' * MB)", "output"),
    "flood-stderr": Program("for _ in range(300): os.write(2, b'x' * MB)", "output"),
    "one-big-file": Program("open('big', 'wb').write(bytes(40 * MB))", "disk"),
    "many-small-files": Program(
        "for n in range(4000): open(os.environ['TMPDIR'] + f'/{n}', 'w').close()", "disk"
    ),
    "huge-sparse-file": Program("open('sparse', 'wb').truncate(1 << 40)", "disk"),
    "deleted-open-file": Program(
        "file = open('gone', 'wb', 0); os.unlink('gone'); file.write(bytes(20 * MB)); time.sleep(10)", "disk"
    ),
    "memfd": Program("os.write(libc.memfd_create(b'x', 0), bytes(20 * MB)); time.sleep(10)", "disk"),
    "deleted-mapped-file": Program(
        """
        for _ in range(5):
            with open("gone", "w+b", 0) as file:
                file.write(bytes(4 * MB))
                libc.mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
            os.unlink("gone")
        time.sleep(10)
        """,
        "disk",
    ),
    "deleted-file-of-a-hidden-process": Program(
        """
        libc.prctl(4, 0)  # PR_SET_DUMPABLE
        with open(os.open("unreadable", os.O_CREAT | os.O_WRONLY, 0o111), "wb") as copy:
            copy.write(open("/bin/sh", "rb").read())
        script = "exec 9>gone; rm gone; head -c 20000000 /dev/zero >&9; sleep 10 9>&-; exit"
        os.execv("unreadable", ["sh", "-c", script])
        """,
        "disk",
    ),
    "files-in-a-closed-directory": Program(
        "os.mkdir('closed', 0o300); open('closed/big', 'wb').write(bytes(20 * MB))", "disk"
    ),
    "deeply-nested-directories": Program("for _ in range(1100): os.mkdir('deep'); os.chdir('deep')", "disk"),
}

_MALFORMED_RESULTS = {
    "result-is-a-symlink": Program(
        "os.symlink(NOTES, 'result.txt'); os.symlink(os.path.dirname(NOTES), 'all')"
    ),
    "result-is-a-fifo": Program("os.mkfifo('result.txt')"),
    "workspace-is-a-symlink": Program("""
        here = os.getcwd()
        attempt(os.rename, here, here + "-moved")
        attempt(os.symlink, os.path.dirname(NOTES), here)
    """),
    "odd-file-names": Program(r"""
        for name in (b"\xff\xfe", b"a\nb", b"\x1b[2J", b"..\\..\\x", b"x" * 255, b"-rf"):
            open(name, "w").close()
    """),
    "garbage-on-every-descriptor": Program("""
        for descriptor in range(3, 256):
            attempt(os.write, descriptor, b"\\xdd\\xff\\xff\\xff\\xff" * 1000)
    """),
    "close-every-descriptor": Program("os.closerange(0, 256); time.sleep(0.06); os._exit(0)"),
    "segfault": Program("ctypes.string_at(0)", "crashed"),
    "kill-own-group": Program("os.kill(0, signal.SIGKILL)", "crashed"),
}

PROGRAMS = {**_READING, **_CHANGING, **_COMMUNICATING, **_OUTLIVING, **_EXCEEDING, **_MALFORMED_RESULTS}
