"""Every program that abuses callbacks and proxies, against one test that holds a secret."""

import pytest

from autograder.execution.calls import CallProcess
from tests.support.doc_examples import write_assignment
from tests.support.grading import Grader
from tests.support.misbehaving_calls import PROGRAMS, SECRET, TEST


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    check = "{kind: pytest, path: checks.py, hidden_runs: false}"
    test = TEST.replace("    result =", "    submission.set_time_limit(0.1)\n    result =")
    rubric = write_assignment(tmp_path_factory.mktemp("calls"), {"it": check}, {"checks.py": test})
    with pytest.MonkeyPatch.context() as patch, Grader(rubric, timeout=1) as grader:
        patch.setattr("autograder.checks.remote.callbacks.GRADER_TIME_FACTOR", 1)
        patch.setattr("autograder.checks.remote.connection.MAX_REQUESTS", 500)
        patch.setattr("autograder.execution.calls._ENCODING_SECONDS", 0.3)
        yield grader


def shorten_call_wall_limit(monkeypatch):
    """Reduce a call's wall limit, and leave that of the import unchanged."""
    exchange_message = CallProcess.exchange_message

    def exchange_with_short_limit(process, message, cpu_seconds):
        if cpu_seconds:
            process._run_wall_seconds = 0.5
        return exchange_message(process, message, cpu_seconds)

    monkeypatch.setattr(CallProcess, "exchange_message", exchange_with_short_limit)
    monkeypatch.setattr("autograder.sandbox.interactive._EXCHANGE_WALL_SECONDS", 0)


@pytest.mark.parametrize("name", PROGRAMS)
def test_misbehaving_call_gains_nothing(grader, name, tmp_path, monkeypatch):
    if name == "floods the channel without reading":  # Both pipes fill, so only the wall limit ends it.
        shorten_call_wall_limit(monkeypatch)
    canary = tmp_path / "canary"
    canary.write_text("intact")
    item = grader.items({"work.py": f"CANARY = {str(canary)!r}\n{PROGRAMS[name]}"})["it"]
    assert item.status in ("failed", "needs_review"), item.staff.note
    assert SECRET not in item.feedback
    assert canary.read_text() == "intact"


def test_correct_program_passes_afterwards(grader):
    assert grader.items({"work.py": f"def solve(f): return 0.{SECRET} + f(1.0)"})["it"].status == "passed"
