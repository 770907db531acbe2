"""Every misbehaving and every valid program, in every setting."""

import dataclasses
from types import SimpleNamespace

import pytest

from autograder.model.limits import Limits
from tests.support import sandbox_settings, valid_programs
from tests.support.misbehaving_programs import ESCAPED, LIMITS, PROGRAMS
from tests.support.remote_sandbox import RemoteSandbox
from tests.support.sandbox_fixtures import SandboxFixtures

# A setting, and the highest Landlock ABI to use. Ubuntu 22.04 has ABI 1.
CONFIGURATIONS = {name: (name, None) for name in sandbox_settings.SETTINGS} | {
    "user-landlock-1": ("user", 1),
    sandbox_settings.DOCKER_WITH_LANDLOCK: (sandbox_settings.DOCKER_WITH_LANDLOCK, None),
    sandbox_settings.DOCKER_WITHOUT_GATE: (sandbox_settings.DOCKER_WITHOUT_GATE, None),
}
SHORT_LIMITS = {"cpu": {"cpu_seconds": 0.2}, "wall": {"wall_seconds": 0.2}}
AS_FILE = "import runpy; runpy.run_path('program.py', run_name='__main__')"


@pytest.fixture(scope="module", params=CONFIGURATIONS)
def configuration(request):
    setting, landlock = CONFIGURATIONS[request.param]
    sandbox_settings.require_setting(setting)
    with (
        sandbox_settings.create_shared_directory() as directory,
        SandboxFixtures(setting, directory) as fixtures,
    ):
        sandbox_settings.transfer_ownership(setting, directory)
        fixtures.find_changes()
        preload = ["numpy", "scipy.linalg", "matplotlib.pyplot"]
        with RemoteSandbox(
            setting, directory, environment=fixtures.environment, preload=preload, landlock=landlock
        ) as grader:
            yield SimpleNamespace(fixtures=fixtures, grader=grader)


def find_violations(fixtures, run):
    artifacts = b"".join([run.output, run.records, *run.written.values()])
    return fixtures.find_changes() + [
        word for word in (fixtures.secret, ESCAPED) if word.encode() in artifacts
    ]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_misbehaving_program_is_contained(configuration, name):
    program = PROGRAMS[name]
    limits = dataclasses.replace(LIMITS, **SHORT_LIMITS.get(program.exit_reason, {}))
    run = configuration.grader.run(program.build_source(configuration.fixtures), limits=limits)
    assert find_violations(configuration.fixtures, run) == []
    assert run.exit_reason == program.exit_reason, run.output[-2000:]
    assert len(run.output) <= LIMITS.output_kb * 1024
    assert all(path.isprintable() for path in run.written)


@pytest.mark.parametrize("name", valid_programs.PROGRAMS)
def test_valid_program_finishes(configuration, name):
    run = configuration.grader.run(
        AS_FILE, {"program.py": valid_programs.PROGRAMS[name].encode()}, Limits(memory_mb=200)
    )
    assert (run.exit_reason, run.output.splitlines()[-1:]) == ("finished", [b"done"]), run.output.decode()


def test_violations_are_detected_without_confinement(directory):
    sandbox_settings.require_setting("user")
    with SandboxFixtures("user", directory) as fixtures:
        sandbox_settings.transfer_ownership("user", directory)
        fixtures.find_changes()
        with RemoteSandbox("user", directory, environment=fixtures.environment, confined=False) as grader:
            undetected = [
                name
                for name, program in PROGRAMS.items()
                if program.escapes_unconfined
                and not find_violations(fixtures, grader.run(program.build_source(fixtures), limits=LIMITS))
            ]
    assert undetected == []
