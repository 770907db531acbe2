"""Lists the submissions under a path, whichever platform it was downloaded from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.intake import FileSpec, SubmissionListing, list_submissions
from autograder.intake.classify import PathKind
from autograder.platforms import canvas, moodle
from autograder.platforms.canvas_api import manifest
from autograder.platforms.gradescope import export

# In order of precedence. Canvas's file names are the least distinctive.
_READERS = (manifest.read_download, export.read_download, moodle.read_download, canvas.read_download)


def discover_submissions(
    path: Path, file_specs: Mapping[str, FileSpec], skip: Sequence[Path] = (), kind: PathKind | None = None
) -> SubmissionListing:
    """List the submissions under `path`, leaving out `skip`. `kind` is the value of `--as`."""
    return list_submissions(path, file_specs, skip, kind, _READERS)
