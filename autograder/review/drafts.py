"""What a TA typed for an answer and is not yet part of a decision, in `drafts/`."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from autograder.model.report import make_blob_name
from autograder.results.output_directory import OutputDirectory, write_atomically


class Draft(BaseModel, strict=True):
    comment: str | None = None
    score: str | None = None
    """The text in the score box, which need not be a number."""


_DRAFTS = TypeAdapter(dict[str, Draft])


def read_drafts(output_directory: OutputDirectory, by: str, item_id: str) -> dict[str, Draft]:
    """Return the drafts of the TA `by` on `item_id`, by student."""
    try:
        return _DRAFTS.validate_json(_get_path(output_directory, by, item_id).read_bytes())
    except FileNotFoundError, ValueError:
        return {}


def update_drafts(
    output_directory: OutputDirectory, by: str, item_id: str, changes: Mapping[str, Draft | None]
) -> None:
    """Store `changes`, by student. None deletes a draft."""
    with output_directory.get_lock("drafts"):
        merged = read_drafts(output_directory, by, item_id) | dict(changes)
        drafts = {student: draft for student, draft in merged.items() if draft}
        write_atomically(_get_path(output_directory, by, item_id), _DRAFTS.dump_json(drafts))


def _get_path(output_directory: OutputDirectory, by: str, item_id: str) -> Path:
    return output_directory.root / "drafts" / make_blob_name(ascii((by, item_id)).encode(), ".json")
