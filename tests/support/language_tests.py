"""Runs CPython's language tests with and without instrumentation, each in a process of its own."""

import ast
import gc
import json
import os
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from types import ModuleType

from autograder.guest.recorder import hooks
from autograder.guest.recorder.instrument import instrument_tree
from autograder.guest.recorder.trace_writer import TraceWriter

DEBIAN_TEST_DIRECTORY = Path("/usr/lib/python3.11/test")
TIMEOUT_SECONDS = 60
# The value of `hooks.RECORDED_ITERATIONS` in each mode. None disables instrumentation.
MODES = {"plain": None, "recorded": hooks.RECORDED_ITERATIONS, "switch after 1": 1, "switch at once": 0}
# Its run time doubles with each frame below the recursion limit, and the recorder reserves 100 more.
EXCLUDED_TESTS = {"test_recursion_in_except_handler"}


class _FilteringLoader(unittest.TestLoader):
    def getTestCaseNames(self, test_case_class):
        return [name for name in super().getTestCaseNames(test_case_class) if name not in EXCLUDED_TESTS]


def run_test_files(paths):
    """Return {file stem: {mode: {test id: outcome}}} for the unittest modules at `paths`."""
    root = Path(__file__).parents[2]
    with tempfile.TemporaryDirectory() as directory:
        command = [sys.executable, "-m", "tests.support.language_tests", directory, *map(str, paths)]
        subprocess.run(command, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return {
            path.stem: {mode: _read_outcomes(Path(directory, f"{path.stem} {mode}.json")) for mode in MODES}
            for path in paths
        }


def find_differences(outcomes):
    """Return {test id: modes} for the tests in `outcomes` whose outcome differs from the plain one."""
    test_ids = sorted(set().union(*outcomes.values()))
    modes_by_test = {
        test_id: [mode for mode in MODES if outcomes[mode].get(test_id) != outcomes["plain"].get(test_id)]
        for test_id in test_ids
    }
    return {test_id: modes for test_id, modes in modes_by_test.items() if modes}


def _read_outcomes(path):
    return json.loads(path.read_text()) if path.exists() else {"(module)": "did not finish"}


class _OutcomeCollector(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.test_ids = []

    def startTest(self, test):
        super().startTest(test)
        self.test_ids.append(test.id())

    def get_outcomes(self):
        outcomes = dict.fromkeys(self.test_ids, "passed")
        for outcome, results in (("skipped", self.skipped), ("failed", self.failures + self.errors)):
            outcomes |= {getattr(test, "test_case", test).id(): outcome for test, _ in results}
        return outcomes


def _run_module(path, recorded_iterations):
    import test

    # This interpreter's `test.support` comes first, and the tests' other helper modules after it.
    test.__path__.append(str(path.parent))
    sys.dont_write_bytecode = True
    # 3.11's version of this helper fails on import, which would exclude all of `test_grammar`.
    test.ann_module = sys.modules["test.ann_module"] = ModuleType("test.ann_module")
    tree = ast.parse(path.read_bytes(), path)
    if recorded_iterations is not None:
        hooks.RECORDED_ITERATIONS = recorded_iterations
        hooks.install_hooks(TraceWriter(os.open(os.devnull, os.O_WRONLY), 10_000))
        tree = instrument_tree(tree, path.name)
    module = sys.modules[f"test.{path.stem}"] = ModuleType(f"test.{path.stem}")
    module.__file__, module.__package__ = str(path), "test"
    setattr(test, path.stem, module)
    exec(compile(tree, path, "exec"), vars(module))
    collector = _OutcomeCollector()
    _FilteringLoader().loadTestsFromModule(module).run(collector)
    return collector.get_outcomes()


def _run_in_child(path, mode, output_directory):
    if pid := os.fork():
        os.waitpid(pid, 0)
        return
    try:
        signal.alarm(TIMEOUT_SECONDS)
        os.chdir(output_directory)
        outcomes = _run_module(path, MODES[mode])
        Path(output_directory, f"{path.stem} {mode}.json").write_text(json.dumps(outcomes))
    finally:
        os._exit(0)


if __name__ == "__main__":
    # The tests call `gc.collect` often, and it need not scan NumPy.
    gc.freeze()
    for argument in sys.argv[2:]:
        for mode_name in MODES:
            _run_in_child(Path(argument), mode_name, sys.argv[1])
