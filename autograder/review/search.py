"""Searches a class for students, items, TAs' comments and text in the submitted files."""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from autograder.model.text import fold_text
from autograder.reports.formatting import format_names
from autograder.reports.pages import get_suffix
from autograder.results.gradebook import GradebookRow
from autograder.review.answers import list_items
from autograder.review.work import list_tabs

MAX_RESULTS = 20
"""For each kind of result."""
MIN_CONTENT_QUERY_LENGTH = 3
MAX_SEARCHED_BYTES = 200_000
_EXCERPT_MARGIN = 50


@dataclass(frozen=True)
class SearchResult:
    route: dict[str, str | int]
    """The parameters of the link."""
    student: str | None
    text: str


def search_class(
    rows: Mapping[str, GradebookRow], blob_directory: Path, query: str, item_id: str | None
) -> dict[str, list[SearchResult]]:
    """Return up to `MAX_RESULTS` + 1 matches of `query` under each heading. Students open at `item_id`."""
    words = fold_text(query).split()

    def is_match(*texts: str | None) -> bool:
        text = fold_text(" ".join(filter(None, texts)))
        return bool(words) and all(word in text for word in words)

    def make_route(student: str) -> dict[str, str | int]:
        return {"item": item_id, "student": student} if item_id else {"view": "student", "student": student}

    sections = {
        "Students": (
            SearchResult(make_route(student), student, format_names(row.report.identity))
            for student, row in rows.items()
            if is_match(student, *(v for m in row.report.identity.members for v in dict(m).values()))
        ),
        "Items": (
            SearchResult({"item": item["id"]}, None, f"{item['id']}: {item['title']}")
            for item in list_items(rows)
            if is_match(item["id"], item["title"])
        ),
        "Comments": (
            SearchResult(
                {"item": item.id, "student": student}, student, f"{item.id}: {item.decided.feedback}"
            )
            for student, row in rows.items()
            for item in row.report.items
            if item.decided and is_match(item.decided.feedback)
        ),
        "Files": _search_files(rows, blob_directory, query.strip(), item_id),
    }
    found = {
        heading: list(itertools.islice(results, MAX_RESULTS + 1)) for heading, results in sections.items()
    }
    return {heading: results for heading, results in found.items() if results}


def _search_files(
    rows: Mapping[str, GradebookRow], blob_directory: Path, query: str, item_id: str | None
) -> Iterator[SearchResult]:
    if len(query) < MIN_CONTENT_QUERY_LENGTH:
        return
    pattern = re.compile(re.escape(query), re.IGNORECASE)
    for student, row in rows.items():
        for index, tab in enumerate(list_tabs(row.report)):
            path = blob_directory / tab.attachments[0].blob
            if get_suffix(tab.attachments[0]) not in (".txt", ".ipynb") or not path.exists():
                continue
            with path.open("rb") as file:
                text = file.read(MAX_SEARCHED_BYTES).decode(errors="replace")
            if match := pattern.search(text):
                start = max(text.rfind("\n", 0, match.start()) + 1, match.start() - _EXCERPT_MARGIN)
                excerpt = text[start : match.end() + _EXCERPT_MARGIN].partition("\n")[0]
                route: dict[str, str | int] = {"item": item_id or row.report.items[0].id, "student": student}
                yield SearchResult(route | {"tab": index}, student, excerpt)
