"""`grade review`."""

from pathlib import Path

import click

from autograder.cli import options
lazy from autograder.results.output_directory import OutputDirectory
lazy from autograder.review.server import serve_app


@click.command("review")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="On 127.0.0.1.  [default: a free one]")
@options.by
@options.out
def command(port: int, by: str, out: Path) -> None:
    """Decide pending answers, or override scores, in a local web app."""
    serve_app(OutputDirectory(out), port, by, lambda link: click.echo(f"Open {link}\nPress Ctrl-C to stop."))
