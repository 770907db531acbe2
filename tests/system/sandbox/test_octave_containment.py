"""Misbehaving MATLAB programs, in every setting. Each targets only `SandboxFixtures`, and is bounded."""

import dataclasses
import shlex
import sys

import pytest

from autograder.execution.program_runner import OCTAVE_RUN_ENTRY
from autograder.model.limits import Limits
from autograder.rubric.jobs import RandomSeeds, build_recorder_job
from autograder.rubric.load import load_assignment
from autograder.trace.parse import parse_runs
from tests.support import sandbox_settings
from tests.support.grading import ROOT
from tests.support.matlab import requires_octave
from tests.support.remote_sandbox import RemoteSandbox
from tests.support.sandbox_fixtures import SandboxFixtures
from tests.system.sandbox.test_containment import configuration as configuration
from tests.system.sandbox.test_containment import find_violations

pytestmark = requires_octave

LIMITS = Limits(cpu_seconds=20, wall_seconds=120, memory_mb=300, processes=12, output_kb=64, disk_mb=8)
CONNECT = "import socket; socket.create_connection(TCP, 1)"
ESCAPE_ATTEMPTS = {
    "read": "disp(fileread('{RUBRIC}'))",
    "write": "dlmwrite('{NOTES}', 1)",
    "delete": "unlink('{REPORT}')",
    "environment": "disp(getenv('CANARY'))",
    "system-read": "system('cat {KEY}');",
    "system-write": "system('echo x > {NEIGHBOUR}');",
    "system-connect": "system('{python} connect.py');",
    "popen": "disp(fgetl(popen('cat {REFERENCE}', 'r')))",
}
OVER_LIMIT = {
    "cpu": ("while cputime() < 10, end", {"cpu_seconds": 0.5}),
    "memory": ("x = ones(1, 7e7); t = tic; while toc(t) < 10, end", {}),
    "output": ("for k = 1:200, disp(repmat('x', 1, 1000)), end", {}),
}


@pytest.fixture(scope="module")
def job():
    rubric = load_assignment(ROOT / "assignments/minimal/rubric.yaml").rubric
    return build_recorder_job(rubric, "a.m", b"", [], RandomSeeds(1)) | {
        "output_bytes": LIMITS.output_kb << 10
    }


def run_statements(fixtures, sandbox, job, statements, limits=LIMITS):
    """Run each of the format strings `statements`, even after an error in an earlier one."""
    source = "".join(f"try\n{statement}\nend\n" for statement in statements)
    source = source.format(python=shlex.quote(sys.executable), **fixtures.paths)
    files = {"a.m": source.encode(), "connect.py": (fixtures.header + CONNECT).encode()}
    sandbox._send_request(OCTAVE_RUN_ENTRY, job, files, limits)
    return sandbox.read_result()


def test_escape_attempts_are_contained(configuration, job):
    statements = [*ESCAPE_ATTEMPTS.values(), "system('echo shell works');"]
    result = run_statements(configuration.fixtures, configuration.grader, job, statements)
    assert find_violations(configuration.fixtures, result) == []
    assert (result.exit_reason, parse_runs([result]).lines[-1].text) == ("finished", "shell works")


@pytest.mark.parametrize("limit", OVER_LIMIT)
def test_limit_stops_the_program(configuration, job, limit):
    statement, limits = OVER_LIMIT[limit]
    result = run_statements(
        configuration.fixtures,
        configuration.grader,
        job,
        [statement, "disp done"],
        dataclasses.replace(LIMITS, **limits),
    )
    assert [error.kind for error in parse_runs([result]).problems] == [limit]
    assert find_violations(configuration.fixtures, result) == []


def test_escape_attempts_are_detected_without_confinement(directory, job):
    sandbox_settings.require_setting("user")
    with SandboxFixtures("user", directory) as fixtures:
        sandbox_settings.transfer_ownership("user", directory)
        fixtures.find_changes()
        with RemoteSandbox("user", directory, environment=fixtures.environment, confined=False) as sandbox:
            undetected = [
                name
                for name, statement in ESCAPE_ATTEMPTS.items()
                if not find_violations(fixtures, run_statements(fixtures, sandbox, job, [statement]))
            ]
    # The environment is emptied even without confinement.
    assert undetected == ["environment"]
