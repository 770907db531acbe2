"""The assignments that come with numgrade, and self-contained copies of them."""

import os
import re
from pathlib import Path

import yaml

from autograder.model.errors import UsageError
from autograder.rubric.contents import read_directory_files

DEFAULT_ASSIGNMENT = "minimal"
_RUBRIC_FILE = "rubric.yaml"

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
# A wheel holds the assignments inside the package, where the sandbox hides them from student code.
_BUNDLE_DIRECTORY = (
    _PACKAGE_DIRECTORY / "bundled"
    if (_PACKAGE_DIRECTORY / "bundled").is_dir()
    else _PACKAGE_DIRECTORY.parent / "assignments"
)


def list_bundled_names() -> list[str]:
    return sorted(entry.name for entry in _BUNDLE_DIRECTORY.iterdir() if (entry / "solution").is_dir())


def copy_bundled(name: str, directory: Path) -> int:
    """Copy the bundled assignment `name` into `directory`, and return the number of files.

    Raises `UsageError`, and writes nothing, if `name` is unknown or a top-level entry already exists.
    """
    if name not in list_bundled_names():
        raise UsageError(
            f"`{name}` is not a bundled assignment. These are: {', '.join(list_bundled_names())}."
        )
    files = _read_bundled_files(name)
    # Any existing top-level entry conflicts, so that samples never mix with real submissions.
    if existing_entries := sorted(
        {entry for path in files if os.path.lexists(directory / (entry := path.split("/")[0]))}
    ):
        raise UsageError(f"{directory} already holds {', '.join(existing_entries)}. Nothing was written.")
    for path, content in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        with (directory / path).open("xb") as file:
            file.write(content)
    return len(files)


def _read_bundled_files(name: str) -> dict[str, bytes]:
    excluded = ["samples", "matlab-samples", "matlab-labels.yaml", "grades", "autograder.zip"]
    files = read_directory_files(_BUNDLE_DIRECTORY / name, without=excluded)
    if _RUBRIC_FILE not in files:  # A checkout keeps its default assignment's rubric and class at the top.
        files[_RUBRIC_FILE] = (_BUNDLE_DIRECTORY.parent / _RUBRIC_FILE).read_bytes()
        files |= {
            f"submissions/{p}": x
            for p, x in read_directory_files(_BUNDLE_DIRECTORY.parent / "submissions").items()
        }
    text = files[_RUBRIC_FILE].decode().replace(f"assignments/{name}/", "")
    verify = yaml.safe_load(text)["verify"]
    if verify.get("samples") == "samples":
        del files[verify["labels"]]
        text = re.sub(rf"(?m)^ +(samples: samples|labels: {re.escape(verify['labels'])})\n", "", text)
    return files | {_RUBRIC_FILE: text.encode()}
