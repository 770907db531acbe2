"""`grade canvas pull` and `push`."""

from pathlib import Path

import click

from autograder.cli import options
lazy from autograder.cli.output import print_notices, print_text
lazy from autograder.cli.progress import track_progress
lazy from autograder.platforms.canvas_api.client import FAILED, CanvasClient
lazy from autograder.platforms.canvas_api.pull import pull_submissions
lazy from autograder.platforms.canvas_api.push import CanvasPush
lazy from autograder.platforms.gradebook_writer import ExportOptions
lazy from autograder.reports.formatting import format_count
lazy from autograder.results.output_directory import OutputDirectory


@click.group("canvas")
def command() -> None:
    """Download submissions from Canvas, and post grades to it.

    URL is the address of the assignment's page. The access token is read from the variable CANVAS_TOKEN.
    """


@command.command("pull")
@click.argument("url")
@click.option(
    "--to",
    type=click.Path(file_okay=False, path_type=Path),
    default="canvas-submissions",
    show_default=True,
    help="The directory for the submissions.",
)
def pull_assignment(url: str, to: Path) -> None:
    """Download the submissions to the assignment at URL, with their times and groups."""
    client = CanvasClient(url)
    result = pull_submissions(client, to)
    print_notices(result.notices)
    print_text(
        f"Downloaded {format_count(result.downloaded_count, 'submission')} to {client.title!r}, and kept "
        f"{result.unchanged_count} unchanged. Grade them with `grade {to}`."
    )
    raise click.exceptions.Exit(1 if result.notices[FAILED] else 0)


@command.command("push")
@click.argument("url")
@click.option("--send", is_flag=True, help="Post the changes. Without it, they are only listed.")
@options.include_pending
@options.maximum
@options.out
def push_grades(url: str, send: bool, include_pending: bool, maximum: str | None, out: Path) -> None:
    """Preview or post the grades and feedback pages for the assignment at URL."""
    client = CanvasClient(url)
    push = CanvasPush(client, OutputDirectory(out), ExportOptions(include_pending, maximum))
    updates = push.updates
    if send:
        updates = [u for u in track_progress(updates, len(updates), "Posting") if push.send_update(u)]
    print_notices({"Posted" if send else "To post": list(map(str, updates))})
    print_notices(push.notices)
    students = format_count(len(updates), "student")
    counts = f"{students} in {client.title!r}, with {push.unchanged_count} already up to date"
    print_text(f"Updated {counts}." if send else f"Nothing was posted. Pass --send to update {counts}.")
    raise click.exceptions.Exit(1 if push.notices[FAILED] else 0)
