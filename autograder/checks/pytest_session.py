"""Collects tests with one call of `pytest.main`, and then runs them for any number of submissions.

`pytest.main` only collects. It restores all process state before it returns.
"""

import ast
import functools
import os
import sys
import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

import pytest
from pytest_jsonreport.plugin import JSONReport
lazy from _pytest.assertion.rewrite import rewrite_asserts

from autograder.checks.case import Case
from autograder.checks.pytest_fixture import SubmissionUnderTest
from autograder.checks.remote.connection import CALL_SECONDS

# These write files, print, or install process-wide hooks.
_DISABLED_PLUGINS = (
    *("assertion", "cacheprovider", "capture", "debugging", "doctest", "faulthandler", "junitxml", "logging"),
    *("pastebin", "setuponly", "setupplan", "stepwise", "subtests", "terminal", "terminalprogress"),
    *("threadexception", "tmpdir", "unraisableexception", "warnings"),
)
_environment_lock = threading.RLock()
"""pytest reads and writes `os.environ`, which a cluster worker's threads share."""


@dataclass
class PytestResult:
    report: dict[str, Any]
    """The test's entry in the JSON report."""
    errors: list[BaseException]
    submission: SubmissionUnderTest


class PytestSession:
    """The tests collected from `paths`, and the pytest plugin that provides their fixtures."""

    def __init__(self, reference: ModuleType, directory: Path, paths: Sequence[str]) -> None:
        self.tests: dict[str, list[pytest.Item]] = {path: [] for path in paths}
        self._reference, self._directory = reference, directory
        self.collection_errors: dict[str, BaseException] = {}
        """Why a file could not be collected."""
        self._json_report = JSONReport()
        arguments = ["-c", os.devnull, "--rootdir", str(directory), "--noconftest"]
        arguments += [f"-pno:{name}" for name in _DISABLED_PLUGINS]
        with _environment_lock, pytest.MonkeyPatch.context() as patch:
            for name in [name for name in os.environ if name.startswith("PYTEST_")]:
                patch.delenv(name, raising=False)
            patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
            status = pytest.main(arguments, plugins=[self._json_report, self])
        if status != pytest.ExitCode.NO_TESTS_COLLECTED and not self.collection_errors:
            raise RuntimeError(f"pytest could not start: {status!r}")

    def run_test(self, item: pytest.Item, case: Case) -> PytestResult:
        """Run the test `item` with a `submission` fixture for `case`."""
        case.remote.reset_state()
        case.remote.set_time_limit(CALL_SECONDS)
        self._result = PytestResult({}, [], SubmissionUnderTest(case, item.nodeid))
        # With `nextitem=None` every fixture is torn down, so no state reaches another student.
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None)
        if getattr(item, "cls", None):  # Discard the test class's instance too.
            vars(item).pop("_instance", None)
            vars(item)["_obj"] = None
        self._result.report = self._json_report._json_tests.pop(item.nodeid)
        return self._result

    @pytest.fixture
    def submission(self) -> SubmissionUnderTest:
        return self._result.submission

    @pytest.fixture
    def tmp_path(self) -> Iterator[Path]:
        with TemporaryDirectory() as directory:
            yield Path(directory)

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # Options of plugins that are not loaded. Any other traceback style parses source on each failure.
        vars(config.option).update(
            tbstyle="value", verbose=0, json_report_file=None, json_report_summary=True
        )
        config.option.json_report_omit = ["collectors", "keywords", "log", "streams", "traceback"]

    def pytest_collection(self, session: pytest.Session) -> bool:
        """Collect into `self.tests` and not into `session`, so that `pytest.main` runs no test."""
        for path, tests in self.tests.items():
            try:
                file = pytest.Module.from_parent(session, path=self._directory / path, nodeid=path)
                file.obj = _import_test_module(self._directory / path, self._reference)
                session._fixturemanager.parsefactories(file)
                tests += session.genitems(file)
            except (Exception, SystemExit, pytest.skip.Exception) as error:
                self.collection_errors[path] = error
        return True

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.collection_errors[report.nodeid.partition("::")[0]] = ValueError(report.longreprtext)

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        test = pyfuncitem.obj

        @functools.wraps(test)
        def call_and_reject_result(**fixtures: Any) -> None:
            # pytest would pass `return found == expected`, whatever its value.
            if test(**fixtures) is not None:
                raise TypeError(f"{pyfuncitem.name} returns a value. A test must assert instead.")

        pyfuncitem.obj = call_and_reject_result
        try:
            return (yield)
        finally:
            pyfuncitem.obj = test

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self) -> Generator[None]:
        with _environment_lock:
            return (yield)

    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> None:
        if call.excinfo:
            self._result.errors.append(call.excinfo.value)

    @pytest.hookimpl(trylast=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str]:
        return report.outcome, "", ""


def _import_test_module(path: Path, reference: ModuleType) -> ModuleType:
    """Import the test file `path`. One inside the package `reference` becomes its submodule."""
    reference_directory = Path(getattr(reference, "__file__", "")).parent
    is_in_package = hasattr(reference, "__path__") and path.resolve().is_relative_to(reference_directory)
    package = (
        ".".join([reference.__name__, *path.resolve().parent.relative_to(reference_directory).parts])
        if is_in_package
        else ""
    )
    module = ModuleType(f"{package}.{path.stem}" if package else f"{reference.__name__}_{path.stem}")
    module.__file__, module.__package__ = str(path), package
    sys.modules[module.__name__] = module
    source = path.read_bytes()
    tree = ast.parse(source, path)
    rewrite_asserts(tree, source, str(path))
    exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
    return module
