"""`grade gradescope`."""

from pathlib import Path

import click

from autograder.cli import options
lazy from autograder.platforms.gradescope.container_sandbox import DEFAULT_CONTAINER_MB, RESERVED_MB
lazy from autograder.platforms.gradescope.upload import build_upload
lazy from autograder.reports.formatting import format_points
lazy from autograder.results.output_directory import write_atomically
lazy from autograder.rubric.load import load_assignment


@click.command("gradescope")
@options.rubric
@options.data
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="autograder.zip",
    show_default=True,
    help="The zip to write.",
)
def command(rubric: Path, data: Path | None, out: Path) -> None:
    """Build the autograder to upload to Gradescope."""
    assignment = load_assignment(rubric, data)
    assignment.prepare_hidden_inputs()
    write_atomically(out, build_upload(assignment))
    click.echo(f"Wrote {out}. It holds the answers and the secret: keep it from students.")

    automatic = [item for item in assignment.rubric.items if not item.manual]
    points = sum(item.points for item in automatic if not item.extra_credit)
    click.echo(f"\nAutograder points: {format_points(points)}")
    visible = [item.id for item in automatic if item.visibility == "visible"]
    click.echo(f"Students see at once: {', '.join(visible) or 'nothing'}")
    if manual := [item for item in assignment.rubric.items if item.manual]:
        click.echo("\nEnable manual grading, and add these questions to the outline:")
        for item in manual:
            click.echo(f"  {format_points(item.points):>4}  {item.title} ({item.id})")
    allowed_mb, available_mb = assignment.rubric.limits.memory_mb, DEFAULT_CONTAINER_MB - RESERVED_MB
    if allowed_mb > available_mb:
        click.echo(
            f"\nThe rubric allows a program {allowed_mb} MB, and the default container leaves"
            f" {available_mb} MB."
            f"\nOne that needs more awaits a TA, unless the container has {allowed_mb + RESERVED_MB} MB."
        )
