"""The file that `grade canvas pull` writes beside the submissions, and the reader for that directory."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from autograder.intake.discover import Download
from autograder.intake.entry import EntryPart, PathParts, SubmissionEntry
from autograder.intake.file_spec import FileSpec
from autograder.intake.tree import File, PathNode
from autograder.model.errors import UsageError
from autograder.model.limits import MB
from autograder.model.report import Identity

MANIFEST_NAME = "canvas_submissions.json"
_MAX_MANIFEST_MB = 64


class PulledSubmission(BaseModel):
    model_config = ConfigDict(defer_build=True)

    identity: Identity
    problem: str | None = None
    """Why the work was not downloaded."""


class Manifest(BaseModel):
    model_config = ConfigDict(defer_build=True)

    version: Literal[1] = 1
    assignment_url: str
    submissions: dict[str, PulledSubmission] = {}
    """By the name of the submission's directory."""


def parse_manifest(content: bytes) -> Manifest:
    """Return the manifest in `content`. Raises UsageError if it is invalid."""
    try:
        return Manifest.model_validate_json(content)
    except ValidationError as error:
        reason = error.errors()[0]["msg"]
        raise UsageError(f"{MANIFEST_NAME} cannot be read ({reason}). Pull into a new directory.") from None


def read_download(
    directory: PathParts, children: Mapping[str, PathNode], _file_specs: Mapping[str, FileSpec]
) -> Download | None:
    """Return the submissions among the `children` of `directory`, or None if it has no manifest."""
    if not isinstance(file := children.get(MANIFEST_NAME), File):
        return None
    with file.open() as stream:
        manifest = parse_manifest(stream.read(_MAX_MANIFEST_MB * MB))
    entries = [
        SubmissionEntry(name, (EntryPart((*directory, name), name),), pulled.identity, problem=pulled.problem)
        for name, pulled in manifest.submissions.items()
        if name in children
    ]
    return Download("pulled from Canvas", entries, [MANIFEST_NAME])
