import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.doc_examples import write_assignment
from tests.support.grading import Grader

TESTS = """
import numpy as np
import pytest

@pytest.fixture(scope="module")
def seen():
    return []

@pytest.fixture
def broken():
    yield
    raise OSError

def test_passes(submission, tmp_path):
    assert submission.call("double", x=np.arange(3)).tolist() == [0, 2, 4]
    assert submission.raises(ArithmeticError, "invert", 0) and not submission.raises(KeyError, "invert", 0)
    assert submission.run.lines[0].text == "hello" and submission.handed_in("program")[0] in submission.files
    assert tmp_path.is_dir()

def test_asserts(submission): assert submission.call("double", 2) == 12345
def test_numpy(): np.testing.assert_allclose(1.0, 12345)
def test_pytest_fail(): pytest.fail("not 12345")
def test_student_raises(submission): submission.call("invert", 0)
def test_absent(submission): assert submission.raises(Exception, "absent")
def test_mistake(submission): submission.fail("Look again.", mistake="halved")
def test_credit(submission): submission.fail("Nearly.", credit=0.25)
def test_built_message(submission): submission.fail(f"{12345 + submission.rng.random()}")
def test_skips(): pytest.skip("12345")
def test_refers(submission): submission.refer("Unclear.")
def test_typo(submission): submission.cal("double", 2)
def test_teardown(broken): pass
def test_returns(): return False
def test_reference_asserts(submission): submission.reference.unsound()
def test_exits(submission): pytest.exit("stop")
def test_other_item(submission): assert submission.case.verdict("test_asserts").outcome == "wrong"

@pytest.mark.xfail
def test_xfails(): assert False

@pytest.mark.parametrize("n", [1, 2])
def test_parameters(n): assert n == 1

class TestFresh:
    def test_nothing_carries_over(self, seen):
        assert not seen and not hasattr(self, "mark")
        seen.append(1)
        self.mark = 1

class TestMixed:
    def test_named(self, submission): submission.fail(mistake="halved")
    def test_plain(self): assert False

class TestUndecided:
    def test_named(self, submission): submission.fail(mistake="halved")
    def test_skips(self): pytest.skip()
"""
PROGRAM = {"work.py": "def double(x): return 2 * x\ndef invert(x): return 1 / x\nprint('hello')"}
EXPECTED = {
    "test_passes": ("passed", 4),
    "test_asserts": ("failed", 0),
    "test_numpy": ("failed", 0),
    "test_pytest_fail": ("failed", 0),
    "test_student_raises": ("failed", 0),
    "test_absent": ("failed", 0),
    "test_mistake": ("partial", 2),
    "test_credit": ("partial", 1),
    "test_built_message": ("failed", 0),
    "test_skips": ("needs_review", None),
    "test_xfails": ("needs_review", None),
    "test_refers": ("needs_review", None),
    "test_typo": ("error", None),
    "test_teardown": ("error", None),
    "test_returns": ("error", None),
    "test_reference_asserts": ("error", None),
    "test_exits": ("error", None),
    "test_other_item": ("passed", 4),
    "test_parameters": ("failed", 0),
    "TestFresh": ("passed", 4),
    "TestMixed": ("failed", 0),
    "TestUndecided": ("needs_review", None),
}


def write_pytest_assignment(directory, names, tests=TESTS, **files):
    checks = {name: f"{{kind: pytest, path: checks.py, test: {name}}}" for name in names}
    return write_assignment(
        directory, checks, {"checks.py": tests, "key.py": "def unsound(): assert False"} | files
    )


@pytest.fixture(scope="module")
def repeated_gradings(tmp_path_factory):
    with Grader(write_pytest_assignment(tmp_path_factory.mktemp("tests"), reversed(EXPECTED))) as grader:
        return grader.items(PROGRAM), grader.items(PROGRAM)


@pytest.mark.parametrize("name", EXPECTED)
def test_outcomes(repeated_gradings, name):
    first, second = (items[name] for items in repeated_gradings)
    assert (first.status, first.score) == EXPECTED[name], first.staff.note
    assert first == second
    assert "12345" not in first.feedback


def test_feedback_and_staff_notes_are_separate(repeated_gradings):
    items = repeated_gradings[0]
    assert re.search(r"test_asserts, line \d+: assert 4 == 12345", items["test_asserts"].staff.note)
    assert "12345" in items["test_built_message"].staff.note
    assert "no attribute 'cal'" in items["test_typo"].staff.note
    assert items["test_mistake"].feedback == "Look again. Halved."
    assert items["test_refers"].feedback == "Unclear."


def test_pytest_session_is_reused_and_isolated(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("PYTEST_ADDOPTS", "--no-such-option")
    monkeypatch.setenv("PYTEST_PLUGINS", "no_such_plugin")
    tests = "import sys\nsys.stderr.write('imported')\ndef test_one(): pass"
    settings = {"pytest.ini": "[pytest]\npython_functions = none", "conftest.py": "1 / 0"}
    rubric = write_pytest_assignment(tmp_path, ["test_one"], tests, **settings)
    before = list(sys.meta_path), list(sys.path), os.environ["PYTEST_ADDOPTS"]
    with Grader(rubric) as grader:
        assert [grader.items(PROGRAM)["test_one"].score for _ in range(3)] == [4, 4, 4]
    assert tuple(capfd.readouterr()) == ("", "imported")
    assert (sys.meta_path, sys.path, os.environ["PYTEST_ADDOPTS"]) == before
    assert not (tmp_path / ".pytest_cache").exists()


def test_concurrent_threads_do_not_share_submissions(tmp_path):
    tests = "def test_even(submission): assert int(submission.files['work.py']) % 2 == 0"

    def grade_six_submissions(thread):
        with Grader(write_pytest_assignment(tmp_path / str(thread), ["test_even"], tests)) as grader:
            return [grader.items({"work.py": str(thread + n)})["test_even"].score for n in range(6)]

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(grade_six_submissions, range(3))) == [[4, 0] * 3, [0, 4] * 3, [4, 0] * 3]


def test_student_code_cannot_read_the_tests(tmp_path):
    tests = f"def test_it(submission): assert submission.raises(OSError, 'read', '{tmp_path}/checks.py')"
    with Grader(write_pytest_assignment(tmp_path, ["test_it"], tests)) as grader:
        assert grader.items({"work.py": "def read(path): return open(path).read()"})["test_it"].score == 4


def test_mistake_that_an_earlier_item_deducts_costs_nothing_again(tmp_path):
    check = "{{kind: pytest, path: checks.py, test: {}, follows: {{{}}}}}".format
    checks = {
        "test_asserts": check("test_asserts", ""),
        "first": check("test_mistake", "test_asserts: [halved]"),
        "repeated": check("test_mistake", "first: [halved]"),
        "other": check("test_asserts", "first: [halved]"),
    }
    with Grader(write_assignment(tmp_path, checks, {"checks.py": TESTS})) as grader:
        statuses = [item.status for item in grader.items(PROGRAM).values()]
    assert statuses == ["failed", "partial", "passed", "failed"]
