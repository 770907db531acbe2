"""What callers of `Sandbox` rely on."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from autograder.model.limits import Limits
from autograder.sandbox import Sandbox, SandboxUnavailable, probe, processes, require_sandbox
from autograder.sandbox.result import describe_limit
from tests.support.remote_sandbox import DEFAULT_LIMITS, ENTRY, wait_until

pytestmark = pytest.mark.skipif(
    bool(probe.probe_host().unsupported_reason), reason="this machine offers no sandbox"
)


@pytest.fixture(scope="module", params=[True, False], ids=["confined", "unconfined"])
def sandbox(request):
    with Sandbox(confined=request.param) as sandbox:
        sandbox.preload(["no_such_module", "fractions"])
        yield sandbox


def run_source(sandbox, source, files=(), limits=DEFAULT_LIMITS, **job):
    return sandbox.run(ENTRY, {"source": source, **job}, dict(files), limits)


def get_server_process(sandbox):
    return psutil.Process(int(run_source(sandbox, "import os; print(os.getppid())").output))


def test_the_job_and_files_arrive_and_records_return(sandbox):
    source = "import os; os.write(records, job['data'][7] + open('a/b é.txt', 'rb').read())"
    result = run_source(sandbox, source, {"a/b é.txt": b"file"}, data={7: b"\xff" * 3_000_000})
    assert (result.exit_reason, result.records) == ("finished", b"\xff" * 3_000_000 + b"file")


@pytest.mark.parametrize(
    ("statement", "exit_reason", "detail"),
    [
        ("os._exit(0)", "finished", "status 0"),
        ("raise SystemExit(3)", "crashed", "status 3"),
        ("1 / 0", "crashed", "status 1"),
        ("input()", "crashed", "status 1"),
        ("os.kill(os.getpid(), 9)", "crashed", "signal 9"),
        ("os.kill(os.getpid(), 15)", "crashed", "signal 15"),
        ("import signal; signal.raise_signal(1)", "crashed", "signal 1 "),
        ("os.abort()", "crashed", "signal 6"),
        ("import signal; signal.setitimer(0, 0.01); signal.pause()", "crashed", "signal 14"),
        ("while True: pass", "cpu", "0.2 s"),
        ("bytes(1 << 40)", "memory", "1024 MB"),
    ],
)
def test_output_records_and_files_survive_any_exit(sandbox, statement, exit_reason, detail):
    source = (
        f"import os; print('text', end=''); os.write(records, b'kept'); open('f', 'w').close()\n{statement}"
    )
    result = run_source(sandbox, source, limits=Limits(cpu_seconds=0.2))
    assert (result.exit_reason, result.output[:4], result.records) == (exit_reason, b"text", b"kept")
    assert result.written == {"f": b""}
    assert detail in result.detail


def test_written_holds_new_and_rewritten_files_only(sandbox):
    source = """import os
open('same', 'w').write('1'); os.rename('old', 'moved'); os.mkdir('d'); open('d/new', 'w').write('2')
open(os.environ['TMPDIR'] + '/temporary', 'w').close(); open('read').read()"""
    result = run_source(sandbox, source, dict.fromkeys(["same", "old", "read"], b"1"))
    assert result.written == {"d/new": b"2", "moved": b"1", "same": b"1"}


def test_written_and_records_are_bounded(sandbox):
    source = """import os
os.mkdir('d'); open('result', 'w').write('1'); open('sparse', 'w').truncate(100 << 20)
for n in range(3): open(f'd/{n}', 'w').truncate(110 << 20)
os.ftruncate(records, 70 << 20)"""
    result = run_source(sandbox, source)
    assert result.written.keys() == {"result", "sparse"}
    assert len(result.records) == 64 << 20


def test_written_has_every_file_within_the_disk_limit():
    source = """import os
open('large', 'wb').write(bytes(70 << 20)); os.mkdir('d')
for n in range(20_000): open(f'd/{n}', 'w').write(str(n))"""
    with Sandbox() as sandbox:
        result = run_source(sandbox, source, limits=Limits(disk_mb=160))
    assert result.exit_reason == "finished"
    assert len(result.written.pop("large")) == 70 << 20
    assert result.written == {f"d/{n}": b"%d" % n for n in range(20_000)}


def test_output_beyond_the_limit_is_truncated(sandbox):
    source = """import os
os.write(1, b'first\\n'); os.write(2, b'debug\\n' * 1_000_000); os.write(1, b'last\\n')"""
    result = run_source(sandbox, source, limits=Limits(output_kb=1))
    assert result.exit_reason == "finished" and len(result.output) <= 1024
    assert result.output.startswith(b"first\n") and result.output.endswith(b"last\n")


def kill_run_when_ready(server, signal_number):
    """Send `signal_number` to the run of `server`, once it has created the file `ready`."""

    def find_ready_run():
        with contextlib.suppress(psutil.Error):
            return [child for child in server.children() if Path(child.cwd(), "ready").exists()]

    (process,) = wait_until(find_ready_run)
    process.send_signal(signal_number)


@pytest.mark.skipif(not probe.probe_host().seccomp_notify, reason="the sender of a signal is unknown here")
@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGTERM, signal.SIGHUP])
def test_run_killed_from_outside_raises(signal_number):
    source = f"""import subprocess, time
child = subprocess.Popen(['sleep', '20']); child.send_signal({signal_number}); child.wait()
open('ready', 'w').close(); time.sleep(20)"""
    with Sandbox() as sandbox, ThreadPoolExecutor(1) as pool:
        killer = pool.submit(kill_run_when_ready, get_server_process(sandbox), signal_number)
        with pytest.raises(RuntimeError, match=f"killed from outside, by signal {signal_number}"):
            run_source(sandbox, source)
        killer.result()
        assert run_source(sandbox, "").exit_reason == "finished"


def test_run_killed_by_unknown_sender_is_repeated():
    with Sandbox(confined=False) as sandbox, ThreadPoolExecutor(1) as pool:
        server = get_server_process(sandbox)
        source = f"import os, time\nif os.getppid() == {server.pid}: open('ready', 'w'); time.sleep(20)"
        killer = pool.submit(kill_run_when_ready, server, signal.SIGKILL)
        assert run_source(sandbox, source).exit_reason == "finished"
        killer.result()


def test_given_files_do_not_count_against_the_disk_limit(sandbox):
    assert run_source(sandbox, "", {"data": bytes(3 << 20)}, Limits(disk_mb=1)).exit_reason == "finished"


def test_each_limit_has_its_own_message():
    names = ("cpu", "wall", "memory", "processes", "output", "disk")
    assert len({describe_limit(name, DEFAULT_LIMITS).partition(":")[0] for name in names}) == len(names)


def test_interpreter_is_preloaded_and_deterministic(sandbox):
    source = "import sys; print('fractions' in sys.modules, sys.flags.hash_randomization, 'é')"
    assert run_source(sandbox, source).output.decode() == "True 0 é\n"


def test_input_path_outside_workspace_is_rejected(sandbox):
    with pytest.raises(ValueError, match="outside the workspace"):
        run_source(sandbox, "", {"../tmp/file": b""})


@pytest.mark.parametrize("entry", ["os:getcwd", "autograder.guest.script:nothing"])
def test_invalid_entry_raises(sandbox, entry):
    with pytest.raises((ValueError, RuntimeError), match=entry.partition(":")[2]):
        sandbox.run(entry, {}, {}, DEFAULT_LIMITS)
    assert run_source(sandbox, "").exit_reason == "finished"


def test_dead_server_is_restarted_with_preloads(sandbox):
    get_server_process(sandbox).kill()
    assert run_source(sandbox, "import sys; print('fractions' in sys.modules)").output == b"True\n"


def test_runs_leak_no_descriptors(sandbox):
    server = get_server_process(sandbox)
    before = psutil.Process().num_fds(), server.num_fds()
    for _ in range(5):
        run_source(sandbox, "")
    assert (psutil.Process().num_fds(), server.num_fds()) == before


def test_the_server_never_holds_a_runs_data():
    marker = os.urandom(12).hex()
    with Sandbox() as sandbox:
        source = (
            f"import os; print({marker!r}); os.write(records, b{marker!r}); open({marker!r}, 'a').close()"
        )
        assert run_source(sandbox, source, {marker: marker.encode()}).records == marker.encode()
        server = get_server_process(sandbox).pid
        seen = bytearray()
        with open(f"/proc/{server}/mem", "rb", 0) as memory:
            for line in Path(f"/proc/{server}/maps").read_text().splitlines():
                start, end = (int(address, 16) for address in line.split()[0].split("-"))
                with contextlib.suppress(OSError, OverflowError):
                    seen += os.pread(memory.fileno(), end - start, start)
    assert ENTRY.encode() in seen
    assert marker.encode() not in seen


def test_guest_imports_no_other_grader_module():
    code = "import sys, autograder.guest.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    outside = {name for name in loaded if name.startswith("autograder") and ".guest" not in name}
    assert outside == {"autograder"}


@pytest.mark.parametrize(
    "host",
    [
        probe.HostCapabilities(landlock=6, seccomp_notify=True),
        probe.HostCapabilities(seccomp=True, seccomp_notify=True),
        probe.HostCapabilities(seccomp=True, landlock=4),
        probe.HostCapabilities(seccomp=True, dedicated_uids=True),
    ],
)
def test_unsupported_host_is_rejected(monkeypatch, host):
    monkeypatch.setattr(probe, "probe_host", lambda: host)
    with pytest.raises(SandboxUnavailable, match=r"container image.*WSL2"):
        require_sandbox()
    with pytest.raises(SandboxUnavailable), Sandbox() as sandbox:
        run_source(sandbox, "")


def test_oom_kill_raises_and_self_kill_is_a_crash(sandbox, monkeypatch):
    killed = "import os; os.kill(os.getpid(), 9)"
    monkeypatch.setattr(processes, "read_oom_kill_count", lambda: 0)
    assert run_source(sandbox, killed).exit_reason == "crashed"
    monkeypatch.setattr(processes, "read_oom_kill_count", itertools.count().__next__)
    assert run_source(sandbox, "").exit_reason == "finished"
    with ThreadPoolExecutor(1) as pool:
        killer = pool.submit(kill_run_when_ready, get_server_process(sandbox), signal.SIGKILL)
        with pytest.raises(OSError, match="machine ran out of memory"):
            run_source(sandbox, "import time; open('ready', 'w').close(); time.sleep(20)")
        killer.result()
