"""`grade schema`."""

import click

lazy from autograder.authoring.schema import build_rubric_schema


@click.command("schema")
def command() -> None:
    """Print the rubric's JSON Schema, for editors."""
    click.echo(build_rubric_schema())
