"""The recorder's configuration for one run of a program."""

from collections.abc import Collection
from typing import Any, NamedTuple

from autograder.intake.programs import is_notebook
from autograder.rubric.model import Rubric


class RandomSeeds(NamedTuple):
    entropy: int
    """Seeds the generators that the program leaves unseeded."""
    salt: int | None = None
    """Changes the streams of the generators that the program seeds. Only hidden runs have one."""


def build_recorder_job(
    rubric: Rubric, program: str, content: bytes, data_names: Collection[str], seeds: RandomSeeds
) -> dict[str, Any]:
    """Return the job that runs the file `program`, which holds `content`, and renders no figure."""
    return {
        "program": program,
        "is_notebook": is_notebook(program, content),
        "cell_order": "document",
        "argv": list(rubric.runs.arguments),
        "stdin": rubric.runs.stdin,
        "data_files": sorted(data_names),
        "entropy": seeds.entropy,
        "salt": seeds.salt,
        "pictures": "none",
        "largest_array": rubric.runs.largest_array,
        "cpu_seconds": rubric.limits.recorded_seconds,
        "grace_seconds": rubric.limits.seconds / 2,
        "output_bytes": rubric.limits.output_kb * 1024,
    }
