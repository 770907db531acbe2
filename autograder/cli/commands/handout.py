"""`grade handout`."""

from pathlib import Path

import click

from autograder.cli import options
lazy from autograder.authoring.handout import build_handout
lazy from autograder.platforms.zip_archive import pack_zip
lazy from autograder.reports.terminal import escape_terminal_text
lazy from autograder.rubric.load import load_assignment


@click.command("handout")
@options.rubric
@click.option(
    "--out",
    "zip_path",
    type=click.Path(dir_okay=False, path_type=Path),
    default="handout.zip",
    show_default=True,
    help="The zip to write.",
)
def command(rubric: Path, zip_path: Path) -> None:
    """Build the students' zip: starter, data and public checks."""
    files = build_handout(load_assignment(rubric))
    zip_path.parent.mkdir(parents=True, exist_ok=True)
    zip_path.write_bytes(pack_zip(files))
    click.echo(f"Wrote {zip_path}. Students unpack it, and run `grade check` there. It holds:\n")
    for path in sorted(files):
        click.echo(f"  {escape_terminal_text(path)}")
