"""The location and identity of each submission, known before its files are read."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.model.report import Identity

type PathParts = tuple[str, ...]
"""The components of a path relative to the root. A component can name an archive."""


@dataclass(frozen=True)
class EntryPart:
    path_parts: PathParts
    name: str
    """The student's own name for the file, without a platform's prefix."""


@dataclass(frozen=True)
class SubmissionEntry:
    student: str
    parts: tuple[EntryPart, ...]
    identity: Identity = field(default_factory=Identity)
    notes: tuple[str, ...] = ()
    problem: str | None = None
    root: Path = field(default_factory=Path)
    layout: frozenset[str] = frozenset()
    """The handout's top-level directories, which are never stripped as wrapper directories."""
    skip: frozenset[PathParts] = frozenset()
    section: str = ""
    """The section directory that holds the entry, if the class is divided into sections."""


@dataclass(frozen=True)
class SubmissionListing:
    format: str
    entries: list[SubmissionEntry]
    ignored: list[tuple[str, str]]
    """The name of each entry that is not graded, with the reason."""


def assign_unique_ids(entries: list[SubmissionEntry]) -> list[SubmissionEntry]:
    """Return `entries` sorted, with distinct ids that are safe as file names.

    Every entry that shares an id gets a suffix, so a TA's decision cannot move from one to another.
    """
    counts = Counter(_make_safe_id(entry.student).casefold() for entry in entries)
    unique_entries = []
    for entry in entries:
        student, notes = _make_safe_id(entry.student), entry.notes
        if counts[student.casefold()] > 1:
            source = "/".join(
                entry.parts[0].path_parts[-2:] if entry.section else entry.parts[0].path_parts[-1:]
            )
            notes += (f"Another submission also goes by the name {student}. This one is {source!r}.",)
            student = f"{student}~{_compute_digest(source)}"
        unique_entries.append(replace(entry, student=student, notes=notes))
    return sorted(unique_entries, key=lambda entry: entry.student)


def _make_safe_id(name: str) -> str:
    """Return `name` if it is safe as a file name, and otherwise a sanitized form with a hash suffix."""
    printable = "".join(character if character.isprintable() else "_" for character in name)
    safe = re.sub(r'[/\\:*?"<>|]', "_", printable).encode()[:120].decode(errors="ignore").strip(". ")
    return name if safe == name and name else f"{safe}~{_compute_digest(name)}"


def _compute_digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:8]
