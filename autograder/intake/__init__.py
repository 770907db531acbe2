"""Lists and reads the submissions in a directory or archive, and finds the rubric's files in each."""

from autograder.intake.discover import list_submissions
from autograder.intake.entry import SubmissionEntry, SubmissionListing
from autograder.intake.file_spec import FileSpec
from autograder.intake.loading import load_submission
from autograder.intake.resolve_files import resolve_files

__all__ = [
    "FileSpec",
    "SubmissionEntry",
    "SubmissionListing",
    "list_submissions",
    "load_submission",
    "resolve_files",
]
