"""Keeps one assignment in an output directory, and the results of the others under `earlier/`."""

import contextlib
import hashlib
import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from autograder.model.errors import UsageError
from autograder.results.amendments import get_amendments_path, get_logged_fingerprints
from autograder.results.decisions import get_decisions_path
from autograder.results.output_directory import CONTENTS, OutputDirectory, write_atomically
from autograder.results.student_changes import Signatures, SubmissionSignature, follow_renamed_students

type AssignmentChoice = Literal["same", "new"]

MIN_CLASS_SIZE = 5
"""If this many students all changed their files in place, it is unlikely that they resubmitted."""


@dataclass(frozen=True)
class GradingRequest:
    """What is about to be graded."""

    title: str
    item_titles: frozenset[str]
    rubric_path: Path
    submissions_path: Path
    read_signatures: Callable[[], Signatures]

    @cached_property
    def signatures(self) -> Signatures:
        return self.read_signatures()


class _Sources(BaseModel):
    """The content of `sources.json`. Paths are relative to the output directory."""

    rubric: str | None = None
    submissions: list[str] = []


@dataclass
class _StoredResults:
    directory: OutputDirectory
    sources: _Sources = field(default_factory=_Sources)
    titles: Counter[str] = field(default_factory=Counter)
    item_titles: set[str] = field(default_factory=set)
    signatures: dict[str, SubmissionSignature] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.titles.most_common(1)[0][0]


def prepare_output_directory(
    output_directory: OutputDirectory, request: GradingRequest, choice: AssignmentChoice | None = None
) -> Iterator[str]:
    """Make `output_directory` hold the assignment of `request`, and yield a message for each change.

    Archives another assignment's results, restores this one's, and follows renamed students. `choice`
    overrides the detection. Raises UsageError, before any change, if the assignment is ambiguous.
    """
    root = output_directory.root
    rubric, submissions = (
        os.path.relpath(path.resolve(), root.resolve())
        for path in (request.rubric_path, request.submissions_path)
    )
    stored, archived = _read_results(output_directory), None
    is_regrade = _has_same_submissions(stored, request) and request.title in stored.titles
    if choice != "new" and not is_regrade and not (choice and stored.signatures):
        archived = _find_archived_results(root, stored, request, rubric)
    if not stored.signatures and choice != "same":
        _reject_foreign_amendments(output_directory, request)
    if stored.signatures and (
        archived or (choice or _classify_assignment(stored, request, rubric, submissions)) == "new"
    ):
        _move_results(root, archive_path := _choose_archive_path(root, stored.title))
        yield f"Moved the results of {stored.title!r} to {archive_path}."
        stored = _StoredResults(output_directory)
    if archived:
        _move_results(archived.directory.root, root)
        with contextlib.suppress(OSError):  # The directory contains other files.
            archived.directory.root.rmdir()
        yield f"Brought back the earlier results of {archived.title!r}."
        stored = archived
    if stored.signatures or get_decisions_path(output_directory).exists():
        is_same_path = stored.sources.submissions == [submissions]
        yield from follow_renamed_students(
            output_directory, stored.signatures, request.signatures, is_same_path
        )
    sources = _Sources(rubric=rubric, submissions=sorted({*stored.sources.submissions, submissions}))
    if sources != stored.sources:
        write_atomically(root / "sources.json", sources.model_dump_json(indent=1).encode())


def get_rubric_path(output_directory: OutputDirectory) -> Path | None:
    """Return the rubric that last graded into `output_directory`, if it is known and still there."""
    rubric = _read_sources(output_directory).rubric
    return path if rubric and (path := output_directory.root.resolve() / rubric).is_file() else None


def _reject_foreign_amendments(output_directory: OutputDirectory, request: GradingRequest) -> None:
    """Raise UsageError if a log whose reports were deleted is mostly about other files than `request` has."""
    matches = [
        request.signatures[student].fingerprint in fingerprints
        for student, fingerprints in get_logged_fingerprints(output_directory).items()
        if student in request.signatures
    ]
    if 2 * sum(matches) < len(matches):
        raise UsageError(
            f"{get_amendments_path(output_directory)} has adjustments or times for other files than those in "
            f"{request.submissions_path}. If it belongs to another assignment, move it away. Otherwise pass "
            "`--assignment same`."
        )


def _read_sources(directory: OutputDirectory) -> _Sources:
    try:
        return _Sources.model_validate_json((directory.root / "sources.json").read_bytes())
    except FileNotFoundError, ValueError:
        return _Sources()


def _read_results(directory: OutputDirectory) -> _StoredResults:
    results = _StoredResults(directory, _read_sources(directory))
    for student in directory.list_students():
        with contextlib.suppress(ValueError):  # The regrade replaces a corrupt report.
            report = directory.read_report(student)
            results.titles[report.assignment] += 1
            results.item_titles |= {item.title for item in report.items}
            results.signatures[student] = SubmissionSignature.of(report)
    return results


def _count_submissions(stored: _StoredResults, request: GradingRequest) -> tuple[int, int]:
    """Return the numbers of unchanged and of changed submissions. New students count as neither."""
    if not stored.signatures:
        return 0, 0
    fingerprints = {signature.fingerprint for signature in stored.signatures.values()}
    unchanged = {name for name, new in request.signatures.items() if new.fingerprint in fingerprints}
    return len(unchanged), len((request.signatures.keys() & stored.signatures.keys()) - unchanged)


def _has_same_submissions(stored: _StoredResults, request: GradingRequest) -> bool:
    unchanged_count, changed_count = _count_submissions(stored, request)
    return unchanged_count >= max(changed_count, 1)


def _classify_assignment(
    stored: _StoredResults, request: GradingRequest, rubric: str, submissions: str
) -> AssignmentChoice:
    """Decide whether `request`, from the relative paths `rubric` and `submissions`, continues `stored`."""
    has_new_title = request.title not in stored.titles
    has_new_items = 2 * len(request.item_titles & stored.item_titles) <= len(stored.item_titles)
    has_new_rubric = stored.sources.rubric not in (None, rubric)
    if has_new_title and has_new_items:
        return "new"
    if _has_same_submissions(stored, request):
        return "same"
    _, changed_count = _count_submissions(stored, request)
    is_whole_class = 2 * changed_count >= len(stored.signatures)
    if has_new_title and (has_new_rubric or is_whole_class or len(request.signatures) > 1):
        return "new"
    if is_whole_class and (has_new_rubric or (has_new_items and changed_count > 1)):
        return "new"
    has_same_listing = submissions in stored.sources.submissions and stored.signatures.keys() <= set(
        request.signatures
    )
    if (is_whole_class and changed_count >= (MIN_CLASS_SIZE if has_same_listing else 2)) or (
        changed_count and (has_new_title or has_new_rubric)
    ):
        raise UsageError(
            f"{stored.directory.root} holds results of {stored.title!r}, but {changed_count} of its students "
            f"have other files in {request.submissions_path}. Pass `--assignment new` to archive those "
            "results first, or `--assignment same` if these are resubmissions."
        )
    return "same"


def _find_archived_results(
    root: Path, stored: _StoredResults, request: GradingRequest, rubric: str
) -> _StoredResults | None:
    """Return the archived results that `request` continues, in preference to the `stored` ones."""
    archives = [_read_results(OutputDirectory(path)) for path in sorted((root / "earlier").glob("*/"))]
    namesakes = [archive for archive in archives if request.title in archive.titles]
    for archive in namesakes:
        if _has_same_submissions(archive, request):
            return archive
    if request.title in stored.titles or len(namesakes) > 1:
        if stored.signatures and stored.sources.rubric == rubric and request.title in stored.titles:
            return None
        namesakes = [archive for archive in namesakes if archive.sources.rubric == rubric]
    if len(namesakes) == 1 and 2 * _count_submissions(namesakes[0], request)[1] <= len(
        namesakes[0].signatures
    ):
        return namesakes[0]
    return None


def _choose_archive_path(root: Path, title: str) -> Path:
    """Return a path without reports. An interrupted move left none there, so it is resumed."""
    words = re.findall(r"[a-z0-9]+", title.lower()[:40])
    name = "-".join([*words, hashlib.sha256(title.encode()).hexdigest()[:6]])
    paths = (root / "earlier" / (f"{name}-{number}" if number > 1 else name) for number in itertools.count(1))
    return next(path for path in paths if not (path / "reports").exists())


def _move_results(source: Path, target: Path) -> None:
    names = [name for name in CONTENTS if (source / name).exists()]
    if conflicts := [name for name in names if (target / name).exists()]:
        raise UsageError(
            f"Both {source} and {target} hold {conflicts[0]}. Name another directory with --out."
        )
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        (source / name).rename(target / name)
