"""`amendments.jsonl`: the log of adjustments and recorded times, which belong to a student and to no item.

Each report holds a copy of its student's amendments, so the log and the reports restore each other.
"""

import codecs
import functools
import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from autograder.model.errors import UsageError
from autograder.model.report import Adjustment, RecordedTimes, Report
from autograder.results.output_directory import OutputDirectory, get_stat_signature, write_atomically

type Amendment = Adjustment | RecordedTimes
type _Latest = dict[str | None, Amendment]
"""One student's amendments: each adjustment by its id, and the times under None."""


class _LogLine(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    version: Literal[1] = 1
    student: str
    adjustment: Adjustment | None = None
    times: RecordedTimes | None = None


def get_amendments_path(output_directory: OutputDirectory) -> Path:
    return output_directory.root.absolute() / "amendments.jsonl"


def apply_amendments(output_directory: OutputDirectory, report: Report) -> Report:
    """Return `report` with the latest of its own amendments and those of the log. Writes nothing."""
    latest = _merge_amendments(_read_log(output_directory).get(report.student, {}), list_amendments(report))
    adjustments = sorted((a for a in latest.values() if isinstance(a, Adjustment)), key=lambda a: a.at)
    return report.model_copy(update={"adjustments": adjustments, "times": latest.get(None)})


def list_amendments(report: Report) -> list[Amendment]:
    return [*report.adjustments, *([report.times] if report.times else [])]


def get_logged_times(output_directory: OutputDirectory, student: str) -> RecordedTimes | None:
    times = _read_log(output_directory).get(student, {}).get(None)
    return times if isinstance(times, RecordedTimes) else None


def get_logged_fingerprints(output_directory: OutputDirectory) -> dict[str, set[str]]:
    """Return the fingerprints of the submissions that each student's amendments were made for."""
    log = _read_log(output_directory)
    return {student: {amendment.fingerprint for amendment in log[student].values()} for student in log}


def append_amendments(output_directory: OutputDirectory, amendments: Mapping[str, list[Amendment]]) -> bool:
    """Store those `amendments`, by student, that are newer than the log's. Return True if there are any."""
    if not _format_new_lines(output_directory, amendments):
        return False
    with output_directory.get_lock("amendment-log"):
        path = get_amendments_path(output_directory)
        content = path.read_bytes().rstrip() if path.exists() else b""
        lines = [content, *_format_new_lines(output_directory, amendments)]
        write_atomically(path, b"".join(line + b"\n" for line in lines if line), is_durable=True)
    return True


def restore_amendments(output_directory: OutputDirectory, stored_report: Report) -> None:
    """Append to the log each amendment that only `stored_report` has."""
    if append_amendments(output_directory, {stored_report.student: list_amendments(stored_report)}):
        logging.getLogger(__name__).warning(
            "%s was incomplete. Restored the adjustments and times from the report of %r.",
            get_amendments_path(output_directory).name,
            stored_report.student,
        )


def _format_new_lines(
    output_directory: OutputDirectory, amendments: Mapping[str, list[Amendment]]
) -> list[bytes]:
    log, lines = _read_log(output_directory), []
    for student, candidates in amendments.items():
        logged = log.get(student, {})
        for key, amendment in _merge_amendments(logged, candidates).items():
            if amendment is not logged.get(key):
                field = "times" if key is None else "adjustment"
                line = _LogLine.model_validate({"student": student, field: amendment})
                lines.append(line.model_dump_json(exclude_none=True).encode())
    return lines


def _merge_amendments(latest: _Latest, amendments: Iterable[Amendment]) -> _Latest:
    """Return a copy of `latest` with each of `amendments` that is newer than its counterpart."""
    merged = dict(latest)
    for amendment in amendments:
        key = amendment.id if isinstance(amendment, Adjustment) else None
        if key not in merged or merged[key].at < amendment.at:
            merged[key] = amendment
    return merged


def _read_log(output_directory: OutputDirectory) -> Mapping[str, _Latest]:
    path = get_amendments_path(output_directory)
    return _parse_log(path, stat_signature) if (stat_signature := get_stat_signature(path)) else {}


@functools.lru_cache(maxsize=1)
def _parse_log(path: Path, _stat_signature: tuple[int, ...]) -> Mapping[str, _Latest]:
    by_student: dict[str, _Latest] = {}
    for line_number, text in enumerate(path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if not text.strip():
            continue
        try:
            line = _LogLine.model_validate_json(text)
        except ValidationError as error:
            raise UsageError(
                f"{path}, line {line_number}, is not a version 1 amendment in UTF-8 "
                f"({error.errors()[0]['msg']}). Correct or delete that line."
            ) from None
        amendments = [amendment for amendment in (line.adjustment, line.times) if amendment]
        by_student[line.student] = _merge_amendments(by_student.get(line.student, {}), amendments)
    return by_student
