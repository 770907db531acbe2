"""`grade doctor`."""

import click

lazy from autograder.cli.private_names import find_missing_private_names
lazy from autograder.guest.octave.installation import OCTAVE_PACKAGE, find_octave
lazy from autograder.sandbox.probe import SandboxUnavailable, probe_host, require_sandbox
lazy from autograder.sandbox.selftest import run_self_test


@click.command("doctor")
def command() -> None:
    """Check that student code can be confined here.

    Shows what the machine offers, tries the sandbox, and builds its caches. Exits with status 1 if the
    sandbox does not confine a run, or if a library has moved a private name that the grader uses.
    """
    host = probe_host()
    _print_section(
        "This machine",
        {
            "System call filter (seccomp)": _format_flag(host.seccomp),
            "Approval of each new process (seccomp)": _format_flag(host.seccomp_notify),
            "File rules (Landlock)": f"ABI {host.landlock}" if host.landlock else "no",
            "A uid for each run (root)": _format_flag(host.dedicated_uids),
            "chroot, used without Landlock (root)": _format_flag(host.chroot),
            "MATLAB submissions (optional)": find_octave() or f"no; install {OCTAVE_PACKAGE}",
        },
    )
    try:
        require_sandbox()
        results = run_self_test()
    except (SandboxUnavailable, RuntimeError) as error:
        raise click.ClickException(str(error)) from error
    _print_section("Self-test", {name: "ok" if passed else "FAILED" for name, passed in results.items()})
    if not all(results.values()):
        raise click.ClickException("The sandbox failed its self-test. Grade in the container image instead.")
    click.echo("The sandbox holds.")
    if missing_names := find_missing_private_names():
        raise click.ClickException(
            f"The installed libraries lack private names that the grader uses: {', '.join(missing_names)}. "
            "Grades could be wrong. Upgrade numgrade, or install the versions in "
            "autograder/platforms/gradescope/pins.txt."
        )
    click.echo("The libraries have every private name that the grader uses.")


def _format_flag(is_available: bool) -> str:
    return "yes" if is_available else "no"


def _print_section(title: str, rows: dict[str, str]) -> None:
    click.secho(title, bold=True)
    for name, value in rows.items():
        click.echo(f"  {name:<42}{value}")
    click.echo()
