"""Reports in the terminal."""

import statistics
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from autograder.model.report import ItemResult, Report
from autograder.reports.formatting import STATUS, format_count, format_names, format_points, format_value
from autograder.reports.summary import Summary, build_score_histogram, count_missing_packages, count_mistakes
from autograder.reports.totals import list_total_lines

MAX_ROWS = 50
MAX_MISTAKES = 8
_COLOURS = {
    "passed": "green",
    "partial": "yellow",
    "failed": "red",
    "needs_review": "cyan",
    "error": "magenta",
}


def escape_terminal_text(text: str, style: str = "") -> Text:
    """Return `text` without markup interpretation, and with its control characters escaped."""
    return Text("".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text), style)


def print_class(summaries: Sequence[Summary], console: Console) -> None:
    if not summaries:
        return
    console.print(
        _build_score_table(summaries) if len(summaries) <= MAX_ROWS else _build_histogram_table(summaries)
    )
    if mistakes := count_mistakes(summaries)[:MAX_MISTAKES]:
        columns = [Column("Most common mistakes"), _make_number_column("Students")]
        console.print(_build_table(columns, [(name, str(students)) for name, students in mistakes]))
    scores = [summary.score for summary in summaries]
    if len(scores) > 1:
        mean, median = statistics.fmean(scores), statistics.median(scores)
        console.print(escape_terminal_text(f"{len(scores)} students. Mean {mean:.1f}, median {median:g}."))
    for line, style in _list_next_steps(summaries):
        console.print(escape_terminal_text(line, style))


def _list_next_steps(summaries: Sequence[Summary]) -> Iterable[tuple[str, str]]:
    items = [item for summary in summaries for item in summary.items]
    if pending := sum(item.score is None for item in items):
        students = format_count(sum(any(m.score is None for m in s.items) for s in summaries), "student")
        yield (
            f"Pending: {format_count(pending, 'answer')} of {students}. Decide them with `grade review`.",
            "cyan",
        )
    if stale := sum(item.stale for item in items):
        yield (
            f"Among them: {format_count(stale, 'earlier decision')} to confirm, "
            "as the work or the rubric changed.",
            "cyan",
        )
    if errors := sum(item.status == "error" for item in items):
        yield (
            f"The grader itself failed on {format_count(errors, 'answer')}. `grade show STUDENT` says why.",
            "magenta",
        )
    if packages := count_missing_packages(summaries):
        listed = ", ".join(f"{name} ({format_count(students, 'student')})" for name, students in packages)
        yield f"Needed but not installed: {listed}. Install those you trust, then grade again.", "yellow"


def _build_score_table(summaries: Sequence[Summary]) -> Table:
    changes = {
        "Late penalty": [-(s.late_penalty or 0) for s in summaries],
        "Adjustment": [s.adjustment or 0 for s in summaries],
    }
    changes = {header: points for header, points in changes.items() if any(points)}
    columns = [
        Column("Student", overflow="fold"),
        _make_number_column("Score"),
        *map(_make_number_column, changes),
        _make_number_column("Pending"),
        Column("Mistakes"),
    ]
    rows = [
        (
            s.student,
            f"{s.score:g} / {s.max_score:g}",
            *(f"{points[index]:+g}" if points[index] else "" for points in changes.values()),
            f"{s.pending:g}" if s.pending else "",
            ", ".join(s.mistakes),
        )
        for index, s in enumerate(summaries)
    ]
    return _build_table(columns, rows)


def _build_histogram_table(summaries: Sequence[Summary]) -> Table:
    bins = build_score_histogram(summaries)
    max_count = max(students for _, students in bins)
    rows = [
        (label, str(students), "#" * round(40 * students / max_count)) for label, students in reversed(bins)
    ]
    return _build_table(
        [_make_number_column("Score so far"), _make_number_column("Students"), Column()], rows
    )


def _make_number_column(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)


def _build_table(columns: list[Column], rows: Iterable[Sequence[str]]) -> Table:
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*map(escape_terminal_text, row))
    return table


def print_report(report: Report, console: Console) -> None:
    console.print(
        escape_terminal_text(
            " | ".join(filter(None, [report.student, format_names(report.identity), report.assignment])),
            "bold",
        )
    )
    for note in report.notes:
        console.print(escape_terminal_text(note))
    for item in report.items:
        result = f"{STATUS[item.status]:8}{format_points(item.score):>5} / {item.max_score:<3g} "
        console.print(
            escape_terminal_text(result, _COLOURS[item.status]),
            escape_terminal_text(f"{item.id}: {item.title}{' (extra credit)' * item.extra_credit}"),
        )
        if details := "\n".join(filter(None, _format_details(item))):
            console.print(Padding.indent(escape_terminal_text(details), 4))
    for line in list_total_lines(report):
        console.print(escape_terminal_text(str(line)))
    console.print(
        escape_terminal_text(
            f"Score {report.score:g} / {report.max_score:g}, pending {report.pending:g}", "bold"
        )
    )


def _format_details(item: ItemResult) -> Iterable[str | None]:
    staff = item.staff
    if decided := item.decided:
        yield f"{decided.by} gave {decided.score:g} on {decided.at:%Y-%m-%d}. {decided.feedback}"
        yield decided.stale
    if item.status == "passed":
        return
    yield item.feedback
    location = f", line {staff.line}" if staff.line else f", page {staff.page}" if staff.page else ""
    facts = {
        "Mistake": item.mistake,
        "Expected": staff.expected,
        "Found": staff.found,
        "Source": staff.source and staff.source + location,
        "Note": staff.note,
    }
    for label, fact in facts.items():
        if fact not in (None, ""):
            yield f"{label + ':':10}" + format_value(fact).replace("\n", "\n" + " " * 10)
