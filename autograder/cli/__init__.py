"""The `grade` command. Each module of `commands` gives one `command`, and imports the engine lazily."""

import gc
import importlib
import os
import pkgutil
from typing import Any

import click

from autograder.cli import commands
from autograder.model.errors import UsageError

DEFAULT_COMMAND = "run"


class _Grade(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] not in {*self.commands, "--help", "-h", "--version"}:
            args = [DEFAULT_COMMAND, *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(2)
        except OSError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    "grade",
    cls=_Grade,
    subcommand_metavar="PATH | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="numgrade")
def main() -> None:
    """Grade numerical homework.

    `grade PATH` grades a class or one submission; `grade run --help` lists its options.
    """
    # Submissions are graded in parallel, and their matrices are small.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and evidence are many small objects, and looking for cycles among them took a third of the time.
    gc.set_threshold(200_000)


for _module in pkgutil.iter_modules(commands.__path__):
    main.add_command(importlib.import_module(f"{commands.__name__}.{_module.name}").command)
