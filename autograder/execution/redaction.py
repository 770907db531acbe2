"""Removes from a run the text through which a program could show private data to its author."""

import re
from collections.abc import Mapping

from autograder.guest.octave.installation import OCTAVE_PACKAGE
from autograder.trace.run import Run


def redact_run(run: Run, submitted_files: Mapping[str, bytes]) -> None:
    """Keep only the type and line of each error of `run`, and move the full text to the staff's transcript.

    A file or package keeps its name if that name is in `submitted_files`, which the student already knows.
    """

    def redact_file(file: str) -> str:
        return file if file in submitted_files else ""

    def is_mentioned(package: str) -> bool:
        word = re.compile(rb"\b%s\b" % re.escape(package.encode()))
        return any(map(word.search, submitted_files.values()))

    run.remarks += map(run.format_error, run.problems)
    run.public_paths = frozenset(submitted_files)
    run.problems = [
        error._replace(message=error.summary, file=redact_file(error.file)) for error in run.problems
    ]
    run.mapped_paths = [(redact_file(file), line) for file, line in run.mapped_paths]
    run.missing_packages = [
        name if name == OCTAVE_PACKAGE or is_mentioned(name) else "an indirect import"
        for name in run.missing_packages
    ]
