"""`grade verify`."""

import sys
from pathlib import Path

import click

from autograder.cli import options
lazy from autograder.authoring.mutation import MutationLimits
lazy from autograder.authoring.verify import verify_assignment
lazy from autograder.reports.terminal import escape_terminal_text
lazy from autograder.rubric.load import load_assignment
lazy from autograder.sandbox import require_sandbox


@click.command("verify")
@options.rubric
@options.data
@click.option(
    "--seeds",
    type=click.IntRange(1, 100_000),
    default=20,
    show_default=True,
    help="How many secrets to grade the model solution under.",
)
@click.option(
    "--mutants",
    "mutant_count",
    type=click.IntRange(0, 100_000),
    default=30,
    show_default=True,
    help="How many small wrong edits of the model solution to grade.",
)
@click.option(
    "--mutation-timeout",
    type=click.IntRange(min=0),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="No further mutant starts after this time.",
)
@options.jobs
@options.no_sandbox
def command(
    rubric: Path,
    data: Path | None,
    seeds: int,
    mutant_count: int,
    mutation_timeout: int,
    jobs: int | None,
    no_sandbox: bool,
) -> None:
    """Test a rubric on its model solution, starter and samples, and by mutation."""
    sys.dont_write_bytecode = True  # Not even the reference module's cache is left behind.
    assignment = load_assignment(rubric, data)
    if not no_sandbox:
        require_sandbox()
    findings = verify_assignment(
        assignment,
        seeds,
        MutationLimits(mutant_count, mutation_timeout),
        jobs,
        confined=not no_sandbox,
        private=[data] if data else [],
    )
    for finding in findings:
        click.echo(f"{finding.level:8}{escape_terminal_text(finding.text)}")
    if any(finding.level == "FAILED" for finding in findings):
        sys.exit(1)
