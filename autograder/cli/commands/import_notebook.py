"""`grade import NOTEBOOK DIR`."""

import shlex
from pathlib import Path

import click

from autograder.cli import options
lazy from autograder.authoring.importing.assignment import NOTICES_FILE, import_notebook
lazy from autograder.reports.formatting import format_count
lazy from autograder.reports.terminal import escape_terminal_text
lazy from autograder.sandbox import require_sandbox


@click.command("import")
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@options.no_sandbox
def command(notebook: Path, directory: Path, no_sandbox: bool) -> None:
    """Turn an nbgrader or otter NOTEBOOK into an assignment in DIR."""
    if not no_sandbox:
        require_sandbox()
    imported = import_notebook(notebook, directory, confined=not no_sandbox)
    manual_count = sum(not item.is_automatic for item in imported.items)
    click.echo(
        f"Imported {format_count(len(imported.items), 'item')} from the {imported.format} notebook, worth "
        f"{sum(item.points for item in imported.items):g} points. A TA grades {manual_count} of them."
    )
    if imported.notices:
        click.echo(f"\nNot imported as written (also in {directory / NOTICES_FILE}):")
    for cell_number, text in imported.notices:
        click.echo(f"  Cell {cell_number}: {escape_terminal_text(text)}")
    click.echo(f"\nNext:\n\n  cd {shlex.quote(str(directory))}\n  grade handout\n  grade PATH/TO/SUBMISSIONS")
