"""Lists the submissions under a path. The caller supplies the readers for platforms' downloads."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.intake import classify, limits, names
from autograder.intake.classify import PathKind
from autograder.intake.entry import (
    EntryPart,
    PathParts,
    SubmissionEntry,
    SubmissionListing,
    assign_unique_ids,
)
from autograder.intake.file_spec import FileSpec, get_layout_directories
from autograder.intake.limits import SubmissionError
from autograder.intake.source import get_node, open_directory
from autograder.intake.tree import Directory, PathNode, filter_ignored
from autograder.model.errors import UsageError

_SINGLE_FORMAT = "one submission"
_PLAIN_FORMAT = "one directory, archive or file each"
_MAX_LISTED_NAMES = 4


@dataclass(frozen=True)
class Download:
    """A directory that a reader recognized as its platform's download."""

    format: str
    entries: list[SubmissionEntry]
    metadata_names: Collection[str] = ()
    """The platform's own files, which belong to no submission."""


type DownloadReader = Callable[[PathParts, Mapping[str, PathNode], Mapping[str, FileSpec]], Download | None]
"""Takes a directory's path, its children and the rubric's files. Returns None for any other format."""


class AmbiguousPathError(UsageError):
    """A path could hold either a class or one submission."""


def list_submissions(
    path: Path,
    file_specs: Mapping[str, FileSpec],
    skip: Collection[Path] = (),
    kind: PathKind | None = None,
    readers: Sequence[DownloadReader] = (),
) -> SubmissionListing:
    """List the submissions under `path`, leaving out the paths in `skip`.

    `kind` states what `path` holds. If it is None and `path` could be either, raise `AmbiguousPathError`.
    The first of `readers` that recognizes a directory supplies its entries.
    """
    if not path.exists():
        raise UsageError(f"{path} does not exist.")
    root = path.resolve()
    descendants = [other.resolve() for other in skip if root in other.resolve().parents]
    skipped = frozenset(other.relative_to(root).parts for other in descendants)
    scanner = _Scanner(root, file_specs, skipped, readers)
    absolute_path = Path(os.path.abspath(path))
    name = names.normalize_name(absolute_path.name)
    try:
        listing = scanner.list_path((), name, kind)
    except AmbiguousPathError:
        if not classify.is_student_in_class(name, absolute_path.parent.name):
            raise
        listing = scanner.list_path((), name, "submission")
    if not listing.entries:
        raise UsageError(f"{path} holds no submissions.")
    layout = get_layout_directories(file_specs)
    entries = [replace(entry, root=root, layout=layout, skip=skipped) for entry in listing.entries]
    ignored = [(names.normalize_name(name), reason) for name, reason in listing.ignored]
    return SubmissionListing(listing.format, assign_unique_ids(entries), ignored)


@dataclass(frozen=True)
class _Scanner:
    root: Path
    file_specs: Mapping[str, FileSpec]
    skip: frozenset[PathParts]
    readers: Sequence[DownloadReader]

    def list_path(self, path: PathParts, name: str, kind: PathKind | None = None) -> SubmissionListing:
        """List the submissions at `path`, whose last component is called `name`."""
        node = get_node(self.root, path)
        title = name if isinstance(node, Directory) else names.get_stem(name)
        single = SubmissionListing(_SINGLE_FORMAT, [SubmissionEntry(title, (EntryPart(path, name),))], [])
        if (
            kind == "submission"
            or not classify.is_container(name, node)
            or len(path) > limits.MAX_ARCHIVE_DEPTH
        ):
            return single
        try:
            all_children = open_directory(self.root, path).list_children()
        except SubmissionError:
            return single
        children = {
            child: node
            for child, node in filter_ignored(all_children).items()
            if not child.startswith(".") or "/" in child
            if (*path, child) not in self.skip
        }
        listing = self._list_download(path, children) or self._list_class(path, title, children, kind)
        if listing is None:
            return single
        ignored = [
            (child, "the grader's own" if (*path, child) in self.skip else "hidden, or made by a tool")
            for child in sorted(all_children.keys() - children.keys())
        ]
        return replace(listing, ignored=[*ignored, *listing.ignored])

    def _list_download(self, path: PathParts, children: Mapping[str, PathNode]) -> SubmissionListing | None:
        """List a platform's download, with any entries that were added to it. Return None if it is none."""
        for read_download in self.readers:
            if download := read_download(path, children, self.file_specs):
                used = {part.path_parts[-1] for entry in download.entries for part in entry.parts}
                used.update(download.metadata_names)
                added = _list_by_name(path, {name: children[name] for name in children if name not in used})
                return SubmissionListing(download.format, download.entries + added.entries, added.ignored)
        return None

    def _list_class(
        self, path: PathParts, title: str, children: Mapping[str, PathNode], kind: PathKind | None
    ) -> SubmissionListing | None:
        """List a class in which each of `children` is a student or a section. None for one submission."""
        listing = _list_by_name(path, children)
        if len(listing.entries) == 1 and len(listing.entries[0].parts) == 1:
            (part,) = listing.entries[0].parts
            if inner := self._list_wrapped_class(part, title, kind):
                return replace(inner, ignored=[*listing.ignored, *inner.ignored])
            if not kind and not classify.is_class_name(title) and classify.is_homework_name(part.name):
                return None
        inferred_kind = kind or classify.classify_directory(title, children, self.file_specs)
        if inferred_kind == "submission":
            return None
        expanded = self._expand_sections(listing, is_known_class=bool(kind) or classify.is_class_name(title))
        if expanded.entries != listing.entries:
            return expanded
        if inferred_kind is None:
            raise AmbiguousPathError(
                f"{self._describe_path(path, listing)} could be a class or one student's submission. "
                "Pass --as class to grade each entry as a student, or --as submission to grade them as one."
            )
        if not kind and self._are_unnamed_sections(listing):
            raise AmbiguousPathError(
                f"Each entry of {self._describe_path(path, listing)} could be a student or a section. Pass "
                "--as class to grade each as a student, or grade each section's path into the same --out."
            )
        return listing

    def _list_wrapped_class(
        self, part: EntryPart, title: str, kind: PathKind | None
    ) -> SubmissionListing | None:
        """List the class inside `part`, the only entry of the directory `title`. None if it holds none."""
        name = names.normalize_name(part.name)
        is_student = classify.is_student_in_class(name, title)
        try:
            inner = self.list_path(part.path_parts, name)
        except AmbiguousPathError:
            if is_student:
                return None
            if not kind:
                raise
            return self.list_path(part.path_parts, name, kind)
        if inner.format == _SINGLE_FORMAT or not inner.entries:
            return None
        if is_student and inner.format == _PLAIN_FORMAT and not any(map(self._is_container, inner.entries)):
            return None
        is_class = len(inner.entries) > 1 or inner.format != _PLAIN_FORMAT or classify.is_class_name(name)
        return inner if is_class else None

    def _expand_sections(self, listing: SubmissionListing, is_known_class: bool) -> SubmissionListing:
        """Return `listing` with each section directory replaced by the students in it."""
        entries, ignored = [], list(listing.ignored)
        for entry in listing.entries:
            section = None
            if classify.is_section_name(entry.student) and len(entry.parts) == 1:
                # "section" can also name a part of the homework, so it is evidence only inside a class.
                suffix = entry.parts[0].name.removeprefix(entry.student)
                section = self._try_list_class(entry, ("section" if is_known_class else "_") + suffix)
            if section:
                entries += [replace(student, section=entry.student) for student in section.entries]
                ignored += [(f"{entry.student}/{name}", reason) for name, reason in section.ignored]
            else:
                entries.append(entry)
        return SubmissionListing(listing.format, entries, ignored)

    def _are_unnamed_sections(self, listing: SubmissionListing) -> bool:
        """Return whether every entry of `listing` reads as a class, and no two of them share a student."""
        students: list[SubmissionEntry] = []
        for entry in listing.entries:
            if not (section := self._try_list_class(entry, entry.parts[0].name)):
                return False
            students += section.entries
        are_distinct = len({entry.student.casefold() for entry in students}) == len(students)
        has_ids = all(classify.is_student_id(entry.student) for entry in listing.entries)
        return 1 < len(listing.entries) < len(students) and are_distinct and not has_ids

    def _try_list_class(self, entry: SubmissionEntry, name: str) -> SubmissionListing | None:
        """List the students inside `entry`, classified under `name`, if it is clearly a class."""
        with suppress(AmbiguousPathError):
            listing = self.list_path(entry.parts[0].path_parts, name)
            if listing.format != _SINGLE_FORMAT and listing.entries:
                return listing
        return None

    def _is_container(self, entry: SubmissionEntry) -> bool:
        return any(
            classify.is_container(part.name, get_node(self.root, part.path_parts)) for part in entry.parts
        )

    def _describe_path(self, path: PathParts, listing: SubmissionListing) -> str:
        labels = [repr(entry.student) for entry in listing.entries[:_MAX_LISTED_NAMES]]
        labels += ["..."] * (len(listing.entries) > _MAX_LISTED_NAMES)
        return f"{str(self.root.joinpath(*path))!r} ({', '.join(labels)})"


def _list_by_name(path: PathParts, children: Mapping[str, PathNode]) -> SubmissionListing:
    """List one student for each label among `children`. `ann.py`, `ann.pdf` and `ann/` share a label."""
    labels = {name: classify.get_label(name, node) for name, node in children.items()}
    loose_labels = {labels[name] for name, node in children.items() if not classify.is_container(name, node)}
    owner_counts = Counter(map(classify.strip_problem_suffix, loose_labels))
    groups: dict[str, list[str]] = defaultdict(list)
    for name, label in labels.items():
        owner = classify.strip_problem_suffix(label)
        groups[owner if label in loose_labels and owner_counts[owner] > 1 else label].append(name)
    entries, ignored = [], []
    for student, group in groups.items():
        container_count = sum(classify.is_container(name, children[name]) for name in group)
        if "/" in group[0]:
            ignored += [(name, "a path that leaves the archive") for name in group]
        elif not any(classify.could_be_work(name, children[name]) for name in group):
            ignored += [(name, "not a directory, an archive, a program or a document") for name in group]
        else:
            for entry_names in [[name] for name in group] if container_count > 1 else [group]:
                listed = ", ".join(repr(names.normalize_name(name)) for name in entry_names)
                notes = (f"{listed} were taken as one submission.",) if len(entry_names) > 1 else ()
                parts = tuple(EntryPart((*path, name), name) for name in entry_names)
                entries.append(SubmissionEntry(student, parts, notes=notes))
    return SubmissionListing(_PLAIN_FORMAT, entries, ignored)
