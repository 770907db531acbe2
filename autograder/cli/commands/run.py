"""`grade PATH`."""

from datetime import tzinfo
from pathlib import Path
from typing import Literal

import click
lazy from rich.console import Console

from autograder.cli import options
lazy from autograder.cli.output import print_notices, print_text
lazy from autograder.cli.progress import (
    print_absent_students,
    print_intake,
    print_orphaned_decisions,
    print_regrade,
    print_total_warnings,
    track_progress,
)
lazy from autograder.intake import load_submission
lazy from autograder.model.timestamps import parse_zone_name
lazy from autograder.pipeline.cluster import grade_on_cluster
lazy from autograder.pipeline.local import grade_locally
lazy from autograder.pipeline.worker import Worker
lazy from autograder.platforms.discover import discover_submissions
lazy from autograder.platforms.times_file import KnownSubmission, read_times_file, record_times
lazy from autograder.reports.terminal import escape_terminal_text, print_class
lazy from autograder.results.archive import GradingRequest, prepare_output_directory
lazy from autograder.results.output_directory import OutputDirectory
lazy from autograder.results.publish import publish_class
lazy from autograder.results.student_changes import SubmissionSignature
lazy from autograder.rubric.load import load_assignment
lazy from autograder.sandbox import require_sandbox


@click.command("run")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@options.rubric
@options.data
@options.out
@options.jobs
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Replaces the rubric's limit for one run of student code.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@click.option(
    "--as",
    "kind",
    type=click.Choice(["class", "submission"]),
    help="Whether PATH holds a class or one student's submission, where it could be either.",
)
@click.option(
    "--assignment",
    "assignment_choice",
    type=click.Choice(["same", "new"]),
    help="Whether this is the assignment that OUT holds, or a new one that archives it.  [default: detected]",
)
@click.option(
    "--times",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV file with the columns student, submitted_at and, for extensions, due. It is remembered.",
)
@click.option(
    "--time-zone",
    type=lambda name: parse_zone_name(name),
    metavar="NAME",
    help="The zone of the times in --times that name none, such as America/Chicago.",
)
@click.option(
    "--figures",
    "figure_policy",
    type=click.Choice(["needed", "all", "none"]),
    default="needed",
    show_default=True,
    help="Whose figures to draw now. `needed` is where a plot item is not passed. Review draws the rest.",
)
@options.no_sandbox
def command(
    path: Path,
    rubric: Path,
    data: Path | None,
    out: Path,
    jobs: int | None,
    timeout: float | None,
    scheduler: str | None,
    kind: Literal["class", "submission"] | None,
    assignment_choice: Literal["same", "new"] | None,
    times: Path | None,
    time_zone: tzinfo | None,
    figure_policy: Literal["needed", "all", "none"],
    no_sandbox: bool,
) -> None:
    """Grade a class (a directory or an archive), or one submission. The word `run` may be left out."""
    assignment = load_assignment(rubric, data, timeout)
    if time_zone and not times:
        raise click.UsageError("--time-zone applies only to --times.")
    times_file = read_times_file(times, time_zone) if times else None
    if not no_sandbox and not scheduler:
        require_sandbox()
    listing = discover_submissions(path, assignment.file_specs, [out, rubric, *filter(None, [times])], kind)
    assignment.prepare_hidden_inputs()
    console, output_directory = Console(highlight=False), OutputDirectory(out)
    print_intake(listing, console)
    request = GradingRequest(
        assignment.rubric.title,
        frozenset(item.title for item in assignment.rubric.items),
        rubric,
        path,
        lambda: {entry.student: SubmissionSignature.of(load_submission(entry)) for entry in listing.entries},
    )
    for message in prepare_output_directory(output_directory, request, assignment_choice):
        console.print(escape_terminal_text(message), soft_wrap=True)
    if times_file:
        incoming = {
            entry.student: KnownSubmission(entry.identity, request.signatures[entry.student].fingerprint)
            for entry in listing.entries
        }
        print_notices(record_times(output_directory, times_file, incoming))
        if assignment.rubric.late is None:
            print_text(f"{rubric} has no `late` block, so the times cost no points.")
    worker = Worker(assignment, not no_sandbox, [path, out, *filter(None, [data, times])], figure_policy)
    if scheduler:
        grading = grade_on_cluster(worker, output_directory, listing.entries, scheduler)
    else:
        grading = grade_locally(worker, output_directory, listing.entries, jobs)
    results = list(track_progress(grading, len(listing.entries)))
    summaries = sorted((result.summary for result in results), key=lambda summary: summary.student)
    publish_class(output_directory, summaries)
    print_class(summaries, console)
    print_regrade(results, console)
    print_orphaned_decisions(output_directory, summaries, console)
    print_total_warnings(output_directory, summaries)
    print_absent_students(output_directory.list_students(), listing, console)
    click.echo(f"Reports: {out / 'index.html'}")
