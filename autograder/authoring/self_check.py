"""Runs a handout's public checks on the user's own work, without a sandbox."""

import tempfile
from pathlib import Path

from autograder.authoring.handout import CHECKS_DIRECTORY
from autograder.execution.run_cache import open_run_cache
from autograder.grading.grader import make_starter_case
from autograder.grading.submission import ItemCallback, grade_submission
from autograder.intake import list_submissions, load_submission
from autograder.model.errors import UsageError
from autograder.model.report import Report
from autograder.rubric.load import load_assignment
from autograder.sandbox.unconfined import UnconfinedRunner


def find_handout_directory(path: Path) -> Path:
    """Return the nearest directory with a handout's checks, at or above `path` or the working directory."""
    for start in (path.resolve(), Path.cwd()):
        for directory in (start, *start.parents):
            if (directory / CHECKS_DIRECTORY / "rubric.yaml").is_file():
                return directory
    raise UsageError(
        f"No {CHECKS_DIRECTORY} directory is at or above {path}. Run this command in the unpacked handout."
    )


def check_work(path: Path | None, on_item: ItemCallback) -> Report:
    """Check the work at `path`, or the handout's directory if None. `on_item` receives each result."""
    handout_directory = find_handout_directory(path or Path())
    checks_directory = handout_directory / CHECKS_DIRECTORY
    assignment = load_assignment(checks_directory / "rubric.yaml")
    listing = list_submissions(
        path or handout_directory, assignment.file_specs, skip=[checks_directory], kind="submission"
    )
    submission = load_submission(listing.entries[0])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        cache = open_run_cache(assignment.rubric, UnconfinedRunner(Path(directory)), confined=False)
        return grade_submission(
            assignment, submission, cache, make_starter_case(assignment, cache), on_item
        ).report
