"""`grade rename OLD NEW`."""

from pathlib import Path

import click

from autograder.cli import options
from autograder.model.errors import UsageError
lazy from autograder.reports.terminal import escape_terminal_text
lazy from autograder.results.gradebook import Gradebook
lazy from autograder.results.output_directory import OutputDirectory
lazy from autograder.results.student_changes import rename_student


@click.command("rename")
@click.argument("old")
@click.argument("new")
@options.out
def command(old: str, new: str, out: Path) -> None:
    """Merge a student who was graded under two names: NEW gets the decisions, and OLD's report is deleted."""
    gradebook = Gradebook(OutputDirectory(out))
    if gradebook.read_report(old).student == gradebook.read_report(new).student:
        raise UsageError(f"OLD and NEW are both {old!r}.")
    rename_student(gradebook.output_directory, old, new)
    gradebook.publish_class()
    click.echo(escape_terminal_text(f"{old} is now {new}.").plain)
