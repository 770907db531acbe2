"""grades.csv: a row for each student and a column for each item. A row is a report's `Summary`."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import UTC

from autograder.reports.formatting import format_names
from autograder.reports.summary import Summary

_COLUMNS = ("student", "names", "late", "submitted_at", "score", "max_score", "pending")
_OPTIONAL_COLUMNS = ("late_penalty", "adjustment")
"""Attributes of `Summary`. They follow the items, and only if some student has a value."""


def format_grades_csv(summaries: Sequence[Summary]) -> bytes:
    items = list(dict.fromkeys(item.id for summary in summaries for item in summary.items))
    optional = [name for name in _OPTIONAL_COLUMNS if any(getattr(s, name) is not None for s in summaries)]
    header = [*_COLUMNS, *map(escape_cell, items), *optional]
    return encode_csv([header, *(_format_row(summary, items, optional) for summary in summaries)])


def encode_csv(rows: Iterable[Sequence[str]]) -> bytes:
    """Return `rows` as a CSV file. The caller applies `escape_cell` to cells with untrusted text."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    # Excel reads UTF-8 only after a BOM. Plain ASCII needs none, and scripts are better off without.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _format_score(score: float | None) -> str:
    return "" if score is None else f"{score:.6f}".rstrip("0").rstrip(".")


def _format_row(summary: Summary, items: list[str], optional: list[str]) -> list[str]:
    identity, scores = summary.identity, {item.id: item.score for item in summary.items}
    time = identity.submitted_at
    return [
        escape_cell(summary.student),
        escape_cell(format_names(identity)),
        {True: "yes", False: "no", None: ""}[identity.late],
        time.astimezone(UTC).isoformat(timespec="seconds") if time else "",
        *map(_format_score, (summary.score, summary.max_score, summary.pending)),
        *(_format_score(scores.get(item)) for item in items),
        *(_format_score(getattr(summary, name) or 0.0) for name in optional),
    ]


def escape_cell(cell: str) -> str:
    """Escape `cell` so that it starts no formula, even if a spreadsheet splits it at semicolons or tabs."""
    parts = " ".join(cell.split()).split(";")
    return ";".join(f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@")) else part for part in parts)
