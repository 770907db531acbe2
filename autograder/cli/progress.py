"""What `grade PATH` prints before, during and after its work."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
lazy from rich.progress import MofNCompleteColumn, Progress

from autograder.cli.output import print_notices
from autograder.intake import SubmissionListing
from autograder.pipeline.worker import SavedResult
from autograder.reports.formatting import format_count
from autograder.reports.summary import Summary
from autograder.reports.terminal import escape_terminal_text
from autograder.results.current_grades import list_total_warnings
from autograder.results.decisions import Decisions
from autograder.results.item_changes import find_orphaned_items
from autograder.results.output_directory import OutputDirectory

MAX_LISTED_NAMES = 10


def print_intake(listing: SubmissionListing, console: Console) -> None:
    console.print(
        escape_terminal_text(f"Found {format_count(len(listing.entries), 'submission')} ({listing.format}).")
    )
    for name, reason in listing.ignored:
        console.print(escape_terminal_text(f"Left out {name}: {reason}"))


def track_progress[T](results: Iterable[T], total: int, description: str = "Grading") -> Iterator[T]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from results
        return
    # No refresh thread: workers are forked while the bar shows.
    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(*columns, console=console, auto_refresh=False, transient=True) as bar:
        task = bar.add_task(description, total=total)
        bar.refresh()
        for result in results:
            bar.update(task, advance=1, refresh=True)
            yield result


def print_regrade(results: Sequence[SavedResult], console: Console) -> None:
    if not any(result.previous_scores for result in results):
        return
    changes = []
    for result in sorted(results, key=lambda result: result.summary.student):
        now = result.summary.score, result.summary.pending
        if result.previous_scores and result.previous_scores != now:
            before, after = (
                f"{score:g} ({pending:g} pending)" for score, pending in (result.previous_scores, now)
            )
            changes.append(f"  {result.summary.student}: {before} -> {after}")
    run_count = sum(result.new_runs > 0 for result in results)
    console.print(f"Regrade: ran {run_count} of {len(results)} submissions. Scores changed: {len(changes)}.")
    for change in changes:
        console.print(escape_terminal_text(change))


def print_orphaned_decisions(
    output_directory: OutputDirectory, summaries: Sequence[Summary], console: Console
) -> None:
    """Name the items that have decisions for the students in `summaries`, but are not in the rubric."""
    decisions, item_ids = Decisions.load(output_directory), set()
    for summary in summaries:
        keys = [(item.id, item.title) for item in summary.items]
        item_ids.update(find_orphaned_items(decisions, summary.student, keys))
    if item_ids:
        message = f"Decisions are kept for items that left the rubric: {_format_names(sorted(item_ids))}"
        console.print(escape_terminal_text(message))


def print_total_warnings(output_directory: OutputDirectory, summaries: Sequence[Summary]) -> None:
    """List the students in `summaries` whose late penalty or adjustments staff should check."""
    notices = defaultdict(list)
    for summary in summaries:
        if summary.late_penalty is not None or summary.adjustment is not None:
            for heading in list_total_warnings(output_directory.read_report(summary.student)):
                notices[heading].append(summary.student + " (late)" * bool(summary.identity.late))
    print_notices(notices)


def print_absent_students(students: Iterable[str], listing: SubmissionListing, console: Console) -> None:
    """Name the `students` who have a report but are not in `listing`, as after grading a late submission."""
    if absent := sorted(set(students) - {entry.student for entry in listing.entries}):
        message = (
            f"grades.csv also holds {format_count(len(absent), 'earlier report')}: {_format_names(absent)}"
        )
        console.print(escape_terminal_text(message))


def _format_names(names: Sequence[str]) -> str:
    return ", ".join(names[:MAX_LISTED_NAMES]) + ", ..." * (len(names) > MAX_LISTED_NAMES)
