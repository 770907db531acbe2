"""Canvas: reading its bulk download and its gradebook."""

import re
from collections.abc import Mapping
from pathlib import Path

from autograder.intake import classify
from autograder.intake.discover import Download
from autograder.intake.entry import PathParts
from autograder.intake.file_spec import FileSpec
from autograder.intake.names import split_words
from autograder.intake.tree import PathNode
from autograder.model.errors import UsageError
from autograder.platforms.gradebook_writer import GradebookSheet
from autograder.platforms.sheet import Row, Sheet, normalize_title, read_sheet
from autograder.platforms.student_matching import StudentRow
from autograder.platforms.uploads import ANONYMOUS_NAME, Upload, group_uploads, parse_uploads

_ASSIGNMENT = re.compile(r"(.*)\((\d+)\)", re.S)
# Canvas keeps combining marks and joiners in a name, and Python's \w does not match them.
_NAME_CHARACTER = r"[\w\u0300-\U0010ffff]"
_ATTACHMENT = r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
_ANONYMOUS_UPLOAD = re.compile(rf"(LATE_)?anon_([A-Za-z0-9]{{5}})_{_ATTACHMENT}")
_LATE_UPLOAD = re.compile(rf"((?:(?!_\d{{3,}}_\d{{3,}}_){_NAME_CHARACTER})*?)_LATE_(\d+)_{_ATTACHMENT}")
_TEXT_UPLOAD = re.compile(rf"({_NAME_CHARACTER}*?)_(\d+)_((?:text|link)\.html)")
_ID_PAIR = re.compile(r"(?=_(\d+)_(\d+)_(.+))")
_ANONYMOUS_ADVICE = (
    "While an assignment is graded anonymously, Canvas's gradebook shows N/A and has no anonymous ids. "
    "Post the grades with `grade canvas push`, which works with anonymous ids."
)


def read_download(
    directory: PathParts, children: Mapping[str, PathNode], file_specs: Mapping[str, FileSpec]
) -> Download | None:
    """Return the submissions among the `children` of `directory`, or None if Canvas did not name them."""
    uploads = parse_uploads(children, parse_upload_name)
    work_names = [name for name, node in children.items() if classify.could_be_work(name, node)]
    if not uploads or 2 * len(uploads) < len(work_names):
        return None
    entries = group_uploads(uploads, directory)
    if len(entries) == 1:
        # Names such as hw_2025_01_s001.zip and hw_2025_01_s002.zip parse as the uploads of one student.
        files = {upload.file_name: children[name] for name, upload in uploads.items()}
        is_class = len(files) > 1 and classify.classify_directory("", files, file_specs) != "submission"
        if is_class or not all(name in uploads for name in work_names):
            return None
    return Download("Canvas download", entries)


def parse_upload_name(name: str) -> Upload | None:
    """Parse `name` as `<student>[_LATE]_<user id>_<attachment id>_<file name>`, or a variant of that."""
    if match := _ANONYMOUS_UPLOAD.fullmatch(name):
        return Upload(
            ANONYMOUS_NAME, match[2], match["file"] or match["entry"], bool(match[1]), match["attachment"]
        )
    if match := _LATE_UPLOAD.fullmatch(name):
        return Upload(match[1], match[2], match["file"] or match["entry"], True, match["attachment"])
    if id_pairs := list(_ID_PAIR.finditer(name)):
        ids = id_pairs[0]
        # A group's name can end in a number, as in `team_7`, and a file's name can start with one.
        for later in id_pairs[1:]:
            if later.start() == ids.end(1) and len(ids[1]) <= 2 < min(len(later[1]), len(later[2])):
                ids = later
        owner = name[: ids.start()]
        if re.fullmatch(f"{_NAME_CHARACTER}*", owner) and owner == owner.lower():
            return Upload(owner, ids[1], ids[3], False, ids[2])
    if match := _TEXT_UPLOAD.fullmatch(name):
        return Upload(match[1], match[2], match[3], False)
    return None


def read_gradebook(path: Path, column: str | None, title: str) -> GradebookSheet:
    """Read the gradebook `path`. Grades go under `column`, or else under the assignment named `title`."""
    sheet = read_sheet(path, _is_header, "the columns Student and ID, as a Canvas gradebook has")
    grade_column = _find_grade_column(sheet, column, title)
    name, last, first = (
        sheet.make_getter("Student"),
        sheet.make_getter("LastName"),
        sheet.make_getter("FirstName"),
    )
    canvas_id, sis_id, login = (
        sheet.make_getter("ID"),
        sheet.make_getter("SIS User ID"),
        sheet.make_getter("SIS Login ID"),
    )
    maximum_rows = [row for row in sheet.rows if "pointspossible" in map(normalize_title, row[:8])]
    students = [
        StudentRow(
            row,
            name(row) or f"{last(row)}, {first(row)}",
            canvas_id(row),
            sis_id(row),
            login(row),
            maximum=maximum_rows[0][grade_column].strip() if maximum_rows else "",
        )
        for row in sheet.rows
        if canvas_id(row) or sis_id(row) or login(row) or (name(row) and row not in maximum_rows)
    ]
    posting_rows = [row for row in sheet.rows[:1] if not (canvas_id(row) or name(row) or row in maximum_rows)]
    return GradebookSheet(
        "Canvas",
        sheet,
        students,
        grade_column,
        leading_rows=[*posting_rows, *maximum_rows[:1]],
        anonymous_advice=_ANONYMOUS_ADVICE,
    )


def _is_header(cells: Row, _below: Row) -> bool:
    titles = set(map(normalize_title, cells))
    return "id" in titles and bool(titles & {"student", "lastname"})


def _find_grade_column(sheet: Sheet, requested: str | None, title: str) -> int:
    assignments = {
        i: match for i, cell in enumerate(sheet.header) if (match := _ASSIGNMENT.fullmatch(cell.strip()))
    }
    if not assignments:
        raise UsageError(
            f"{sheet.path} has no assignment. Publish it in Canvas, then export the gradebook again."
        )
    if requested:
        candidates = [
            i
            for i, m in assignments.items()
            if normalize_title(requested) in map(normalize_title, (m[0], m[1], m[2]))
        ]
    else:
        # "HW 3" is the column for "Homework 3: matrices".
        titles = [split_words(title), split_words(title.partition(":")[0])]
        candidates = [
            i for i, match in assignments.items() if len(assignments) == 1 or split_words(match[1]) in titles
        ]
    if len(candidates) != 1:
        listed = ", ".join(repr(assignments[i][0]) for i in candidates or assignments)
        raise UsageError(
            f"{'Several' if candidates else 'No'} columns of {sheet.path} fit {requested or title!r}. "
            f"Pass --column with the title or id of one of: {listed}."
        )
    return candidates[0]
