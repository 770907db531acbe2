"""`grade init DIR`."""

import shlex
from pathlib import Path

import click

lazy from autograder.authoring.bundled import DEFAULT_ASSIGNMENT, copy_bundled


@click.command("init")
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--from", "name", metavar="NAME", help="Copy this bundled assignment. A wrong name lists them.")
def command(directory: Path, name: str | None) -> None:
    """Start an assignment in DIR, from a small one that works."""
    file_count = copy_bundled(name or DEFAULT_ASSIGNMENT, directory)
    click.echo(f"Wrote {file_count} files. Try them:\n")
    click.echo(f"  cd {shlex.quote(str(directory))}\n  grade submissions/\n  grade verify")
