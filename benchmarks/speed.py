"""Times the grader, and prints Markdown tables. Run it on a quiet Linux machine."""

import importlib
import os
import platform
import re
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from pathlib import Path

import click
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.speed_parts.bench import CORE_COUNT, MB, ROOT, BenchmarkContext, time_bare_loop, time_grading
from benchmarks.speed_parts.students import write_class

PARTS = ("peers", "regrade", "cold", "scale", "recording", "assignments", "imported")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--students", type=click.IntRange(min=1), default=100, show_default=True, help="The class size."
)
@click.option(
    "--sample",
    type=click.IntRange(min=1),
    default=6,
    show_default=True,
    help="How many the slow peers grade, and the size of a small class.",
)
@click.option("--sizes", default="300,3000", show_default=True, help="The class sizes for `scale`.")
@click.option(
    "--peers-env",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path(tempfile.gettempdir(), f"numgrade-peers-{os.getuid()}"),
    show_default=True,
    help="The peers' virtual environment, made on first use.",
)
def main(parts: tuple[str, ...], students: int, sample: int, sizes: str, peers_env: Path) -> None:
    configure_environment()
    print(describe_hardware(), flush=True)
    for part in parts or PARTS[:1]:
        with tempfile.TemporaryDirectory(prefix="numgrade-speed-") as temporary_directory:
            scale_sizes = [int(size) for size in sizes.split(",")]
            context = BenchmarkContext(
                Path(temporary_directory), students, sample, scale_sizes, peers_env.absolute()
            )
            # Untimed: builds the font caches and reads the libraries from disk.
            time_grading(
                write_class(context.make_directory(), 1), context.copy_rubric(), context.make_directory()
            )
            time_bare_loop(write_class(context.make_directory(), 1))
            importlib.import_module(f"benchmarks.speed_parts.{part}").run_benchmark(context)


def configure_environment() -> None:
    """Every contender gets compiled bytecode, one BLAS thread and no window."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", MPLBACKEND="Agg")
    directories = [sysconfig.get_path("purelib"), str(ROOT / "autograder"), str(ROOT / "reference")]
    # Its status is ignored: some libraries ship files that are not meant to compile.
    subprocess.run([sys.executable, "-m", "compileall", "-qq", "-j0", *directories], capture_output=True)


def describe_hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scipy", "matplotlib"))
    return (
        f"{CORE_COUNT} cores of {model[1] if model else platform.machine()}, "
        f"{psutil.virtual_memory().total / MB / 1024:.0f} GB, Linux {platform.release()}. "
        f"Python {platform.python_version()}, {libraries}. Load before the start: {os.getloadavg()[0]:.1f}."
    )


if __name__ == "__main__":
    main()
