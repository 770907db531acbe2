"""Reads the result of Gradescope's "Export Submissions"."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

lazy import yaml

from autograder.intake.discover import Download
from autograder.intake.entry import EntryPart, PathParts, SubmissionEntry
from autograder.intake.file_spec import FileSpec
from autograder.intake.tree import File, PathNode
from autograder.model.errors import UsageError
from autograder.model.limits import MB
from autograder.model.report import Identity, Member
from autograder.model.timestamps import parse_time
from autograder.platforms.gradescope.results import DUE_DATE_KEY

_METADATA_NAME = "submission_metadata.yml"
_MAX_METADATA_MB = 512
_SKIPPED_KEYS = {(2, ":history"), (3, "tests"), (3, "leaderboard")}
"""Each key with its depth in the document."""


def read_download(
    directory: PathParts, children: Mapping[str, PathNode], _file_specs: Mapping[str, FileSpec]
) -> Download | None:
    """Return the submissions among the `children` of `directory`, or None if it has no metadata file."""
    if not isinstance(metadata := children.get(_METADATA_NAME), File):
        return None
    entries = []
    for name, record in _read_records(metadata).items():
        identity = _parse_identity(record if isinstance(record, dict) else {})
        # The directory's number changes with each resubmission, so the id comes from the members.
        member_ids = sorted(filter(None, (m.institution_id or m.email or m.name for m in identity.members)))
        problem = None if name in children else f"The export lists {name!r}, but does not hold it."
        parts = (EntryPart((*directory, name), name),)
        entries.append(SubmissionEntry("+".join(member_ids) or name, parts, identity, problem=problem))
    return Download("Gradescope export", entries, [_METADATA_NAME])


def _read_records(metadata: File) -> dict[str, Any]:
    if metadata.size > _MAX_METADATA_MB * MB:
        raise UsageError(f"{_METADATA_NAME} is past the limit of {_MAX_METADATA_MB} MB.")
    # The base loader keeps ids such as 00123 as text, and ignores Ruby's tags.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        with metadata.open() as stream, tempfile.TemporaryFile() as document:
            # Gradescope concatenates records, and leaves a document end marker after some of them.
            document.writelines(line for line in stream if line.rstrip() not in (b"...", b"---"))
            document.seek(0)
            records = yaml.load(yaml.emit(_drop_results(yaml.parse(document, loader))), loader)
    except Exception as error:
        raise UsageError(f"{_METADATA_NAME} cannot be read: {error}") from error
    if not isinstance(records, dict):
        raise UsageError(f"{_METADATA_NAME} does not list submissions. Export them from Gradescope again.")
    return records


def _drop_results(events: Iterable[yaml.Event]) -> Iterator[yaml.Event]:
    """Yield `events` without `:history` and the tests in `:results`, because they dominate memory use."""
    depth, key, skipped_depth = 0, "", None
    for event in events:
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if skipped_depth is None or depth <= skipped_depth:
            is_skipped = (depth, key) in _SKIPPED_KEYS and isinstance(event, yaml.CollectionStartEvent)
            skipped_depth = depth if is_skipped else None
            key = event.value if isinstance(event, yaml.ScalarEvent) else ""
            yield event
        depth += isinstance(event, yaml.CollectionStartEvent)


def _parse_identity(record: dict[str, Any]) -> Identity:
    members = [
        Member(
            name=_get_text(submitter, ":name"),
            email=_get_text(submitter, ":email"),
            institution_id=_get_text(submitter, ":sid"),
        )
        for submitter in record.get(":submitters") or []
        if isinstance(submitter, dict)
    ]
    extra_data = _get_mapping(_get_mapping(record, ":results"), "extra_data")
    return Identity(
        members=members,
        submitted_at=_read_time(record, ":created_at"),
        due_at=_read_time(extra_data, DUE_DATE_KEY),
    )


def _get_mapping(record: dict[str, Any], key: str) -> dict[str, Any]:
    return value if isinstance(value := record.get(key), dict) else {}


def _get_text(record: dict[str, Any], key: str) -> str | None:
    value = record.get(key)
    return value.strip() if isinstance(value, str) and value.strip() not in ("", "~", "null") else None


def _read_time(record: dict[str, Any], key: str) -> datetime | None:
    """Return the time under `key` to the second, or None if `record` has no valid one."""
    try:
        return parse_time(_get_text(record, key)).replace(microsecond=0)
    except ValueError:
        return None
