"""`grade export canvas`, `moodle` and `feedback`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from autograder.cli import options
from autograder.model.errors import UsageError
lazy from autograder.cli.output import print_notices, print_text
lazy from autograder.platforms.canvas import read_gradebook
lazy from autograder.platforms.feedback import build_feedback_zip
lazy from autograder.platforms.gradebook_writer import ExportOptions, GradebookSheet, GradebookWriter
lazy from autograder.platforms.moodle import read_worksheet
lazy from autograder.platforms.student_matching import read_match_file
lazy from autograder.reports.formatting import format_count
lazy from autograder.results.current_grades import read_current_grades
lazy from autograder.results.output_directory import OutputDirectory, write_atomically

_CSV = click.Path(exists=True, dir_okay=False, path_type=Path)
_to_option = click.option(
    "--to",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write.  [default: in OUT/exports]",
)
_SHEET_OPTIONS = (
    click.option("--column", help="The column for the grades, where it cannot be told."),
    options.include_pending,
    options.maximum,
    click.option("--match", type=_CSV, help="A CSV file with the columns submission and student."),
    _to_option,
    options.out,
)


def _add_sheet_options(function: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_SHEET_OPTIONS):
        function = option(function)
    return function


def _make_late_penalty_option(platform: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--late-penalty",
        type=click.Choice(["rubric", platform]),
        help=f"Who deducts it: `{platform}` if the course has a late policy there, and otherwise `rubric`.",
    )


@click.group("export")
def command() -> None:
    """Fill in a platform's gradebook, or bundle the feedback."""


@command.command("canvas")
@click.argument("gradebook", type=_CSV)
@_make_late_penalty_option("canvas")
@_add_sheet_options
def export_canvas(gradebook: Path, column: str | None, **shared: Any) -> None:
    """Fill in a copy of Canvas's gradebook."""
    _export_sheet("canvas.csv", lambda title: read_gradebook(gradebook, column, title), **shared)


@command.command("moodle")
@click.argument("worksheet", type=_CSV)
@click.option("--comments", metavar="COLUMN", help="The column for feedback.  [default: Feedback comments]")
@click.option("--replace-comments", is_flag=True, help="Also where the sheet has a comment already.")
@_make_late_penalty_option("moodle")
@_add_sheet_options
def export_moodle(worksheet: Path, column: str | None, comments: str | None, **shared: Any) -> None:
    """Fill in a copy of Moodle's grading worksheet."""
    _export_sheet("moodle.csv", lambda _title: read_worksheet(worksheet, column, comments), **shared)


@command.command("feedback")
@_to_option
@options.out
def export_feedback(to: Path | None, out: Path) -> None:
    """Bundle the students' feedback pages in a zip."""
    to = to or out / "exports" / "feedback.zip"
    bundle = build_feedback_zip(OutputDirectory(out))
    write_atomically(to, bundle.content)
    print_notices(bundle.notices)
    next_step = (
        'In Moodle, choose "Upload multiple feedback files in a zip".'
        if bundle.is_for_moodle
        else "Give each student their own page only."
    )
    print_text(f"Wrote {format_count(bundle.page_count, 'page')} to {to}. {next_step}")


def _export_sheet(
    name: str,
    read_target: Callable[[str], GradebookSheet],
    match: Path | None,
    to: Path | None,
    out: Path,
    **export_options: Any,
) -> None:
    """Write the grades in `out` to `to` or `exports/<name>`. `read_target` takes the rubric's title."""
    grades = read_current_grades(OutputDirectory(out))
    target, to = read_target(grades[0].summary.assignment), to or out / "exports" / name
    if to.exists() and any(map(to.samefile, filter(None, [target.sheet.path, match]))):
        raise UsageError(f"{to} is a file that you gave, which is never changed. Name another with --to.")
    writer = GradebookWriter(
        target,
        grades,
        ExportOptions(explicit_matches=read_match_file(match) if match else {}, **export_options),
    )
    print_notices(writer.notices)
    write_atomically(to, writer.encode_sheet())
    column = target.sheet.header[target.grade_column]
    print_text(
        f"Wrote {format_count(len(writer.rows), 'grade')} of {len(target.students)} under {column!r} to {to}."
    )
