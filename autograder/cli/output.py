"""Prints text that may come from students or from a platform."""

from collections.abc import Mapping, Sequence

import click

from autograder.reports.terminal import escape_terminal_text


def print_notices(notices: Mapping[str, Sequence[str]]) -> None:
    """Print each heading of `notices` that has lines, with their number, and then the lines."""
    for heading, lines in sorted(notices.items()):
        if lines:
            print_text(
                f"{heading}: {len(lines)}" + "".join(f"\n  {' '.join(line.split())}" for line in lines)
            )


def print_text(text: str) -> None:
    click.echo(escape_terminal_text(text).plain)
