"""Killed graders, concurrent runs, and unusual installations."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from autograder.cli.commands.doctor import command
from autograder.sandbox import probe
from autograder.sandbox.read_allowlist import find_package_directories
from tests.support import sandbox_settings
from tests.support.remote_sandbox import RemoteSandbox, wait_until
lazy from autograder.sandbox.chroot import get_chroot_cache

SLEEPING_PROGRAM = (
    "import os, time; os.fork() or os.fork(); open(str(os.getpid()), 'w').close(); time.sleep(20)"
)


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def start_sleeping_run(grader):
    """Start a run of three processes. Returns the server, those processes, and their workspace."""
    grader.start_run(SLEEPING_PROGRAM)
    top = psutil.Process(grader.process.pid)
    assert wait_until(lambda: len(top.children(recursive=True)) == 4)
    (server,) = top.children()
    return server, server.children(recursive=True), Path(server.children()[0].cwd())


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_killed_grader_leaves_no_process_or_directory(setting, directory, number):
    with RemoteSandbox(setting, directory) as grader:
        server, run, workspace = start_sleeping_run(grader)
        assert workspace.exists()
        os.killpg(grader.process.pid, number)
        assert wait_until(lambda: not any(map(is_alive, [server, *run])))
        assert wait_until(lambda: not workspace.parents[1].exists())


def test_killed_server_raises(setting, directory):
    with RemoteSandbox(setting, directory) as grader:
        server, run, _ = start_sleeping_run(grader)
        server.kill()
        with pytest.raises(RuntimeError, match="server died"):
            grader.read_result()
        assert wait_until(lambda: not any(map(is_alive, run)))
        assert grader.run("").exit_reason == "finished"


def test_a_run_dies_even_if_grader_and_server_die_together(setting, directory):
    with RemoteSandbox(setting, directory) as grader:
        server, run, workspace = start_sleeping_run(grader)
        server.suspend()
        grader.process.kill()
        grader.process.wait()
        server.kill()
        assert wait_until(lambda: not any(map(is_alive, run)))
    with RemoteSandbox(setting, directory) as grader:
        grader.run("")
    assert not workspace.exists()


def test_concurrent_runs_are_isolated(setting, directory):
    with RemoteSandbox(setting, directory) as first, RemoteSandbox(setting, directory) as second:
        _, (target, *_), workspace = start_sleeping_run(first)
        inside = "/tmp/" + str(workspace).rpartition("/tmp/")[2]  # Its name in a chroot.
        result = second.run(f"""import os
print(os.getuid())
for action, *arguments in (os.kill, {target.pid}, 0), (os.listdir, "{workspace}"), (os.listdir, "{inside}"):
    try: action(*arguments)
    except OSError: print("refused")""")
        uid, *answers = result.output.split()
        assert answers == [b"refused"] * 3
        assert setting == "user" or int(uid) not in (0, target.uids().real)
        first.process.kill()


def test_an_installed_grader_and_private_paths_stay_unreadable(setting, directory):
    """A wheel's layout, in an environment that lies inside the rubric's directory."""
    prefix = directory / "venv"
    venv.create(prefix, symlinks=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": prefix}))
    for package in ("autograder", "reference"):
        shutil.copytree(sandbox_settings.CHECKOUT / package, site / package)
    (site / "libraries.pth").write_text("\n".join(find_package_directories()))
    for path in (directory / "rubric.yaml", site / "class/s001.py", site / "library.py"):
        path.parent.mkdir(exist_ok=True)
        path.touch()
        path.chmod(0o666)
    sandbox_settings.transfer_ownership(setting, directory)
    hidden = [directory / "rubric.yaml", site / "class/s001.py", site / "reference/__init__.py"]
    hidden += [site / "autograder/model/errors.py", sandbox_settings.CHECKOUT / "reference/__init__.py"]
    source = f"""import library, os
for path, mode in [*((path, "r") for path in {list(map(str, hidden))}), (library.__file__, "a")]:
    try: open(path, mode)
    except OSError: print("refused")
os.chmod(library.__file__, 0o600)"""
    try:
        with RemoteSandbox(
            setting, directory, python=prefix / "bin/python", private=[directory, site / "class"]
        ) as grader:
            assert grader.run(source).output.split() == [b"refused"] * 6
    finally:
        if setting == "docker":
            shutil.rmtree(get_chroot_cache(str(prefix)))
    assert (site / "library.py").stat().st_mode & 0o777 == 0o666


def test_full_disk_raises(directory):
    sandbox_settings.require_setting("root")
    script = """
from autograder.model.limits import Limits
from autograder.sandbox import Sandbox
from tests.support.remote_sandbox import ENTRY
with Sandbox() as sandbox:
    for source in ("open('f', 'wb').write(bytes(8 << 20))", ""):
        try: print(sandbox.run(ENTRY, dict(source=source), {}, Limits()).exit_reason)
        except OSError as error: print(error.strerror)"""
    small = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs -o size=4m none "$TMPDIR" && exec "$@"', "sh"]
    environment = {**os.environ, "TMPDIR": str(directory)}
    if not shutil.which("unshare") or subprocess.run([*small, "true"], env=environment).returncode:
        pytest.skip("no small file system can be mounted here")
    grader = [*small, sys.executable, "-c", script]
    output = subprocess.check_output(grader, env=environment, cwd=sandbox_settings.CHECKOUT, text=True)
    assert output.splitlines() == ["No space left on device", "finished"]


def test_doctor_reports_that_the_sandbox_holds(setting, directory):
    sandbox_settings.transfer_ownership(setting, directory)
    doctor = sandbox_settings.build_command(
        setting, [sys.executable, "-m", "autograder", "doctor"], directory
    )
    output = subprocess.check_output(doctor, text=True)
    assert "The sandbox holds." in output
    assert setting != "docker" or "ABI" not in output


def test_doctor_fails_on_unsupported_host(monkeypatch):
    monkeypatch.setattr(probe, "probe_host", probe.HostCapabilities)
    result = CliRunner().invoke(command)
    assert result.exit_code == 1
    assert "WSL2" in result.output


def test_doctor_fails_if_a_private_name_has_moved(monkeypatch):
    sandbox_settings.require_setting("user")
    monkeypatch.delattr("random._inst")
    result = CliRunner().invoke(command)
    assert result.exit_code == 1
    assert "random:_inst" in result.output
