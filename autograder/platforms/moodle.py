"""Moodle: reading its download and its grading worksheet, whose headers are in the course's language."""

import html
import re
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

from autograder.intake.discover import Download
from autograder.intake.entry import PathParts
from autograder.intake.file_spec import FileSpec
from autograder.intake.tree import PathNode
from autograder.model.errors import UsageError
from autograder.model.report import Identity
from autograder.platforms.gradebook_writer import GradebookSheet
from autograder.platforms.sheet import Row, Sheet, normalize_title, parse_number, read_sheet
from autograder.platforms.student_matching import StudentRow
from autograder.platforms.uploads import Upload, group_uploads, parse_uploads

_UPLOAD = re.compile(r"(.+?)(?:_(\d+))?_assignsubmission_(file|onlinetext)(?:_(.*))?")
_IDENTIFIER = re.compile(r"[^\d,;\t|]+(\d+)")
_DATE = re.compile(r"^-$|\d[:.]\d\d.{0,40}\d{4}|\d{4}.{0,40}\d[:.]\d\d")
_DELETED_CHARACTERS = re.compile(r"""[\x00-\x1f\x7f&<>"`|':\\/]""")
_ZERO_WARNING = "Moodle 5.3 and later may not save an imported 0. After the import, enter 0 by hand for"


def read_download(
    directory: PathParts, children: Mapping[str, PathNode], _file_specs: Mapping[str, FileSpec]
) -> Download | None:
    """Return the submissions among the `children` of `directory`, or None if Moodle did not name them."""
    uploads = parse_uploads(children, parse_upload_name)
    return Download("Moodle download", group_uploads(uploads, directory)) if uploads else None


def parse_upload_name(name: str) -> Upload | None:
    """Parse `name` as `<student>_<id>_assignsubmission_<type>[_<file name>]`. The default group has no id."""
    match = _UPLOAD.fullmatch(name)
    return Upload(match[1], match[2] or "", match[4] or match[3]) if match else None


def get_feedback_directory(identity: Identity) -> str:
    """Return the prefix under which Moodle's upload takes a file for `identity`, or "" if there is none."""
    # Of the platforms that give ids, only Moodle has no late mark.
    if identity.late is not None or len(identity.members) != 1 or not identity.members[0].platform_id:
        return ""
    member = identity.members[0]
    # The upload splits the path at `_`, and skips one that starts with `.` or `~`.
    name = _DELETED_CHARACTERS.sub("", member.name or "").replace("_", " ").lstrip(".~ ") or "Participant"
    return f"{name}_{member.platform_id}_assignsubmission_file/"


def read_worksheet(path: Path, column: str | None, comments: str | None) -> GradebookSheet:
    """Read the worksheet `path`. `column` and `comments` override the grade and feedback columns."""
    sheet = read_sheet(path, _is_header, "an Identifier column, as a Moodle grading worksheet has")
    id_column, grade_column = sheet.find_column("Identifier") or 0, _find_grade_column(sheet, column)
    maximum_column = sheet.find_column("Maximum Grade") or grade_column + 1
    get_name = sheet.make_getter("Full name", "Identifier", sheet.header[1])
    get_number, get_email = sheet.make_getter("ID number"), sheet.make_getter("Email address")
    get_group, get_changeable = sheet.make_getter("Group"), sheet.make_getter("Grade can be changed")
    is_english = sheet.find_column("Grade") is not None
    students = []
    for row in sheet.rows:
        if not (identifier := _IDENTIFIER.fullmatch(row[id_column].strip())):
            continue
        # In a translated worksheet, any column before the grade may be the group's.
        group_names = filter(None, [get_group(row)] if is_english else map(str.strip, row[2:grade_column]))
        groups = {alias: name for name in group_names for alias in _get_download_names(name)}
        student_names = [get_name(row), identifier[0]]
        students.append(
            StudentRow(
                row,
                get_name(row),
                identifier[1],
                get_number(row),
                email=get_email(row)
                or next((cell.strip() for cell in row[:grade_column] if "@" in cell), ""),
                # Moodle 4.0 names each member's copy of a team's work `<group>-<name>`.
                aliases=[*student_names, *(f"{group}-{name}" for group in groups for name in student_names)],
                groups=groups,
                maximum=row[maximum_column].strip() if maximum_column < len(row) else "",
                locked=get_changeable(row).casefold() == "no",
            )
        )
    if comments:
        comment_column: int | None = _require_column(sheet, comments)
    else:
        comment_column = sheet.find_column("Feedback comments")
        if comment_column is None and not is_english:
            comment_column = _infer_comment_column(sheet)
    return GradebookSheet(
        "Moodle",
        sheet,
        students,
        grade_column,
        comment_column,
        takes_extra_credit=False,
        takes_comments=True,
        zero_warning=_ZERO_WARNING,
    )


def _get_download_names(group_name: str) -> set[str]:
    """Return the spellings that `group_name` can have in a download, with and without HTML escaping."""
    escaped = html.escape(group_name).replace("&#x27;", "&#039;")
    spellings = group_name, html.escape(group_name, quote=False), escaped
    return {_DELETED_CHARACTERS.sub("", spelling).replace("_", " ") for spelling in spellings}


def _infer_comment_column(sheet: Sheet) -> int | None:
    """Return the column after the last date column of `sheet`, if it has a title and an empty cell.

    Moodle puts the feedback after the date of the last grade, which is `-` or a date and never empty.
    """
    date_columns = [
        index
        for index in range(len(sheet.header))
        if all(_DATE.search(row[index].strip()) for row in sheet.rows)
    ]
    if not date_columns or (column := date_columns[-1] + 1) == len(sheet.header):
        return None
    has_empty_cell = any(not row[column].strip() for row in sheet.rows)
    return column if sheet.header[column].strip() and has_empty_cell else None


def _is_header(cells: Row, below: Row) -> bool:
    if "identifier" in map(normalize_title, cells):
        return len(cells) >= 3
    if _IDENTIFIER.fullmatch(cells[0].strip()):
        return False
    return 3 <= len(cells) == len(below) and all(cells[:3]) and bool(_IDENTIFIER.fullmatch(below[0].strip()))


def _require_column(sheet: Sheet, title: str) -> int:
    if (column := sheet.find_column(title)) is None:
        raise UsageError(
            f"{sheet.path} has no column {title!r}. It has: {', '.join(map(repr, sheet.header))}."
        )
    return column


def _find_grade_column(sheet: Sheet, requested: str | None) -> int:
    if (column := _require_column(sheet, requested) if requested else sheet.find_column("Grade")) is not None:
        return column
    # In any language the maximum follows the grade, and is the same number in every row.
    values = [{row[index].strip() for row in sheet.rows} for index in range(len(sheet.header))]
    candidates = [
        index
        for index, (grades, maxima) in enumerate(pairwise(values))
        if len(maxima) == 1 and all(map(parse_number, maxima))
        if all(parse_number(cell) is not None for cell in grades - {""})
    ]
    if len(candidates) != 1:
        raise UsageError(
            f"It is not clear which column of {sheet.path} holds the grade. "
            f"Pass --column with one of: {', '.join(map(repr, sheet.header))}."
        )
    return candidates[0]
