"""Groups the entries of a download whose file names carry the student's name and id."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from autograder.intake import names
from autograder.intake.entry import EntryPart, PathParts, SubmissionEntry
from autograder.model.report import Identity, Member

ANONYMOUS_NAME = "anon"
"""The student name of an anonymous upload, whose id occurs in no gradebook."""


@dataclass(frozen=True)
class Upload:
    """The fields of one file name in a download."""

    student_name: str
    platform_id: str
    """Empty if the platform gives none."""
    file_name: str
    late: bool | None = None
    attachment_id: str | None = None


def parse_uploads(entry_names: Iterable[str], parse: Callable[[str], Upload | None]) -> dict[str, Upload]:
    """Return the `Upload` for each of `entry_names` that `parse` recognizes."""
    return {name: upload for name in entry_names if (upload := parse(names.normalize_name(name)))}


def group_uploads(uploads: Mapping[str, Upload], directory: PathParts) -> list[SubmissionEntry]:
    """Return one entry for each student in `uploads`, which are keyed by their names in `directory`."""
    groups: dict[tuple[str, str], dict[str, Upload]] = defaultdict(dict)
    for name, upload in uploads.items():
        groups[upload.student_name, upload.platform_id][name] = upload
    entries = []
    for (student_name, platform_id), group in groups.items():
        late_flags = [upload.late for upload in group.values()]
        member = Member(name=student_name, platform_id=platform_id or None)
        attachment_ids = sorted(filter(None, (upload.attachment_id for upload in group.values())))
        identity = Identity(
            members=[member], late=any(late_flags) or late_flags[0], attachment_ids=attachment_ids
        )
        parts = tuple(EntryPart((*directory, name), upload.file_name) for name, upload in group.items())
        student = f"{student_name}_{platform_id}" if platform_id else student_name
        entries.append(SubmissionEntry(student, parts, identity))
    return entries
