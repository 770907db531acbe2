"""Reads the times in the container's submission_metadata.json."""

from pathlib import Path

from pydantic import AwareDatetime, BaseModel, ValidationError

from autograder.model.report import Identity


class _Assignment(BaseModel):
    due_date: AwareDatetime | None = None


class _User(BaseModel):
    assignment: _Assignment | None = None


class _Metadata(BaseModel):
    created_at: AwareDatetime
    assignment: _Assignment | None = None
    users: list[_User] = []


def read_identity(path: Path) -> Identity:
    """Return the submission time in `path` and the latest of the members' own due dates.

    If `path` cannot be read, print the reason for staff and return an identity without times.
    """
    try:
        metadata = _Metadata.model_validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        print(f"No late penalty, because {path.name} cannot be read: {error}", flush=True)
        return Identity()
    assignments = [user.assignment or metadata.assignment for user in metadata.users] or [metadata.assignment]
    due_dates = [assignment.due_date for assignment in assignments if assignment and assignment.due_date]
    return Identity(submitted_at=metadata.created_at, due_at=max(due_dates, default=None))
