"""Options that several subcommands share."""

import getpass
from pathlib import Path

import click

rubric = click.option(
    "--rubric", type=click.Path(path_type=Path), default="rubric.yaml", show_default=True, help="The rubric."
)
data = click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A directory whose files replace the rubric's data files of the same name.",
)
out = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="grades",
    show_default=True,
    help="The directory for reports and stored evidence.",
)
by = click.option("--by", default=getpass.getuser, help="Who decides.  [default: your login name]")
jobs = click.option("--jobs", type=click.IntRange(min=1), help="Submissions at a time.  [default: all cores]")
no_sandbox = click.option(
    "--no-sandbox", is_flag=True, help="Run code that you trust unconfined. Each report records this."
)
include_pending = click.option(
    "--include-pending", is_flag=True, help="Also export unsettled grades, with pending points as 0."
)
maximum = click.option(
    "--maximum",
    type=click.Choice(["scale", "ignore"]),
    help="If the platform's maximum is not the rubric's: convert the scores, or export them as they are.",
)
