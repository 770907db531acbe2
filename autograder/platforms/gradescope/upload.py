"""Builds the zip that an instructor uploads."""

import importlib.metadata
import re
from collections.abc import Sequence
from pathlib import Path

from autograder.platforms.gradescope.layout import ASSIGNMENT, RUBRIC
from autograder.platforms.gradescope.package import build_wheel
from autograder.platforms.zip_archive import pack_zip
from autograder.rubric.assignment import Assignment
from autograder.rubric.contents import collect_assignment_files
from autograder.rubric.model import get_project_name
from autograder.rubric.secret import get_secret_path

_PACKAGE_DIRECTORY = Path(__file__).parent


def build_upload(assignment: Assignment) -> bytes:
    """Return the zip for `assignment`. It contains the reference and the secret."""
    requirements, pins = resolve_dependencies(assignment.rubric.packages)
    texts = {
        "setup.sh": _read_lines("setup.sh"),
        "run_autograder": _read_lines("run_autograder"),
        "requirements.txt": requirements,
        "pins.txt": pins,
    }
    if "matlab" in assignment.rubric.languages:
        texts["system-packages.txt"] = ["octave"]
    files = {name: "".join(f"{line}\n" for line in lines).encode() for name, lines in texts.items()}
    files |= {
        f"{ASSIGNMENT}/{path}": content for path, content in collect_assignment_files(assignment).items()
    }
    files[RUBRIC] = files.pop(f"{ASSIGNMENT}/{assignment.path.name}")
    files[get_secret_path(Path(RUBRIC)).as_posix()] = assignment.secret
    return pack_zip(files | dict([build_wheel()]))


def resolve_dependencies(packages: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the requirements and the pins for a rubric's `packages`. A stated version replaces the pin."""
    stated = {
        get_project_name(package) for package in packages if re.search("[<>=@]", package.partition(";")[0])
    }
    pins = [
        pin
        for pin in _read_lines("pins.txt")
        if not pin.startswith("#") and get_project_name(pin) not in stated
    ]
    constrained = stated | set(map(get_project_name, pins))
    installed_pins = [
        _pin_installed_version(name) for name in map(get_project_name, packages) if name not in constrained
    ]
    return list(packages), [*pins, *filter(None, installed_pins)]


def _pin_installed_version(project: str) -> str | None:
    """Return a pin of `project` to the instructor's version, or None if it is not installed."""
    try:
        return f"{project}=={importlib.metadata.version(project).partition('+')[0]}"
    except importlib.metadata.PackageNotFoundError:
        return None


def _read_lines(name: str) -> list[str]:
    """Return the lines of the package file `name` without line endings, which a checkout may have changed."""
    return (_PACKAGE_DIRECTORY / name).read_text(encoding="utf-8").splitlines()
