"""`grade check [PATH]`."""

import sys
from pathlib import Path

import click

lazy from autograder.authoring.self_check import check_work
lazy from autograder.model.report import ItemResult
lazy from autograder.reports.terminal import escape_terminal_text

_LABELS = {"passed": "ok", "needs_review": "unsure", "error": "ERROR"}


def _print_item(item: ItemResult) -> None:
    click.echo(f"{_LABELS.get(item.status, 'FAILED'):8}{escape_terminal_text(item.title)}")
    # The tests are public and the code is the user's own, so the staff's note holds no secret.
    for text in filter(None, [item.feedback, item.staff.note]) if item.status != "passed" else ():
        for line in text.splitlines():
            click.echo(f"{'':8}{escape_terminal_text(line)}")


@click.command("check")
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
def command(path: Path | None) -> None:
    """Check your own work before you hand it in.

    Run it in the unpacked handout. PATH is the directory, file or zip that you will hand in, if that is
    something else. The code runs without a sandbox, so check only code that you trust.
    """
    sys.dont_write_bytecode = True
    report = check_work(path, _print_item)
    for note in report.notes:
        click.echo(f"{'note':8}{escape_terminal_text(note)}")
    passed_count = sum(item.status == "passed" for item in report.items)
    click.echo(f"\n{passed_count} of {len(report.items)} checks pass. The grader may run further tests.")
    sys.exit(passed_count < len(report.items))
