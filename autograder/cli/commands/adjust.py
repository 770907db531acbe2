"""`grade adjust STUDENT POINTS`."""

from pathlib import Path

import click

from autograder.cli import options
lazy from autograder.cli.output import print_text
lazy from autograder.reports.totals import list_total_lines
lazy from autograder.results.adjustments import add_adjustment, withdraw_adjustments
lazy from autograder.results.gradebook import Gradebook
lazy from autograder.results.output_directory import OutputDirectory
lazy from autograder.results.publish import republish_student


# Without `ignore_unknown_options`, click takes a negative POINTS for an option.
@click.command("adjust", context_settings={"ignore_unknown_options": True})
@click.argument("student")
@click.argument("points", type=float, required=False)
@click.option("--comment", default="", help="Shown to the student.")
@click.option("--withdraw", is_flag=True, help="Withdraw the adjustment of POINTS, or without POINTS all.")
@options.by
@options.out
def command(student: str, points: float | None, comment: str, withdraw: bool, by: str, out: Path) -> None:
    """Add POINTS to a student's total, or remove them if negative. The adjustment outlasts regrading."""
    output_directory = OutputDirectory(out)
    gradebook = Gradebook(output_directory)
    before = gradebook.read_report(student)
    if withdraw:
        withdraw_adjustments(output_directory, student, points, by)
    elif points is None:
        raise click.UsageError("Give POINTS or --withdraw.")
    elif not add_adjustment(output_directory, student, points, comment, by):
        print_text(f"{student} already has this adjustment. To add another, give it another --comment.")
    republish_student(output_directory, student)
    gradebook.publish_class()
    after = gradebook.read_report(student)
    print_text(f"{student}: {before.score:g} -> {after.score:g} of {after.max_score:g}.")
    for line in list_total_lines(after):
        print_text(f"  {line}")
