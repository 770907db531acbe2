"""Reproduces the environment that a program had on its author's machine, or reports why it cannot."""

import atexit
import sys
from pathlib import Path
from typing import Any

from autograder.guest.recorder.environment.arguments import find_argument_check
from autograder.guest.recorder.environment.downloads import serve_data_urls
from autograder.guest.recorder.environment.error_causes import find_error_cause
from autograder.guest.recorder.environment.keyboard import install_keyboard
from autograder.guest.recorder.environment.modules import ColabFinder, HelperFinder
from autograder.guest.recorder.environment.paths import PathMapper
from autograder.guest.recorder.environment.removed_names import restore_removed_names
from autograder.guest.recorder.environment.sources import StudentSources
from autograder.guest.recorder.environment.stale_copies import watch_stale_copies
from autograder.guest.recorder.environment.windows import install_windows
from autograder.guest.recorder.trace_writer import TraceWriter

_sources_by_writer: dict[TraceWriter, StudentSources] = {}


def install_environment(writer: TraceWriter, job: dict[str, Any], workspace: Path) -> None:
    """Install the adapters for the program that `job` names, just before it starts in `workspace`."""
    sources = _sources_by_writer[writer] = StudentSources(writer)
    watch_stale_copies(writer, workspace)
    mapper = PathMapper(writer, sources, workspace, job["data_files"])
    mapper.wrap_file_functions()
    sys.meta_path += [
        ColabFinder(sources, mapper, job["data_files"]),
        HelperFinder(writer, sources, mapper.files),
    ]
    serve_data_urls(job["data_files"])
    install_keyboard(writer, sources, job["stdin"])
    install_windows()
    restore_removed_names(writer)
    argv = [Path(job["program"]).name, *job["argv"]]
    sys.argv = argv.copy()

    @atexit.register
    def report_rejected_arguments() -> None:
        if line := find_argument_check(sources.texts.get(job["program"], ""), argv):
            writer.write_environment_issue("arguments", "", (job["program"], line))


def report_error_cause(writer: TraceWriter, error: BaseException, location: tuple[str, int]) -> None:
    """Write an environment issue if the grader's environment may have caused `error` at `location`.

    A missing module that no package provides loses its `name`, so that nobody is told to install it.
    """
    if kind := find_error_cause(error, location, _sources_by_writer[writer]):
        writer.write_environment_issue(kind, f"{type(error).__name__}: {error}", location)
        if isinstance(error, ModuleNotFoundError):
            error.name = None
