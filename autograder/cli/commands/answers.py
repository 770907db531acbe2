"""`grade answers`."""

import json
from pathlib import Path

import click
lazy from rich.console import Console

from autograder.cli import options
lazy from autograder.grading.answer_key import build_answer_key
lazy from autograder.reports.answer_table import print_answer_key
lazy from autograder.rubric.load import load_assignment


@click.command("answers")
@options.rubric
@options.data
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every value in full.")
def command(rubric: Path, data: Path | None, as_json: bool) -> None:
    """Print the rubric's answer key."""
    key = build_answer_key(load_assignment(rubric, data))
    if as_json:
        click.echo(json.dumps(key, indent=1))
    else:
        print_answer_key(key, Console(highlight=False))
