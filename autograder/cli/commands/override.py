"""`grade override STUDENT ITEM SCORE`."""

from pathlib import Path

import click
lazy from rich.console import Console

from autograder.cli import options
lazy from autograder.reports.formatting import format_points
lazy from autograder.reports.terminal import escape_terminal_text
lazy from autograder.results.gradebook import Gradebook, find_item
lazy from autograder.results.output_directory import OutputDirectory


@click.command("override")
@click.argument("student")
@click.argument("item")
@click.argument("score", type=float, required=False)
@click.option("--comment", default="", help="Shown to the student.")
@click.option("--withdraw", is_flag=True, help="In place of SCORE: go back to the automatic score.")
@options.by
@options.out
def command(
    student: str, item: str, score: float | None, comment: str, withdraw: bool, by: str, out: Path
) -> None:
    """Set the score of one item. The decision outlasts regrading."""
    if withdraw == (score is not None):
        raise click.UsageError("Give either SCORE or --withdraw.")
    gradebook = Gradebook(OutputDirectory(out))
    before = find_item(gradebook.read_report(student), item)
    gradebook.decide_item(item, {student: None}, score, comment, by)
    report = gradebook.read_report(student)
    after = find_item(report, item)
    change = f"{format_points(before.score)} -> {format_points(after.score)} of {after.max_score:g}"
    total = f"Total {report.score:g} / {report.max_score:g}, pending {report.pending:g}."
    Console().print(escape_terminal_text(f"{student} {item}: {change}. {total}"))
