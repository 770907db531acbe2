"""`grade show STUDENT`."""

from pathlib import Path

import click
lazy from rich.console import Console

from autograder.cli import options
lazy from autograder.reports.terminal import print_report
lazy from autograder.results.gradebook import Gradebook
lazy from autograder.results.output_directory import OutputDirectory


@click.command("show")
@click.argument("student")
@options.out
def command(student: str, out: Path) -> None:
    """Print one student's report, for staff."""
    print_report(Gradebook(OutputDirectory(out)).read_report(student), Console())
