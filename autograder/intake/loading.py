"""Reads one submission's files into memory."""

import os
from itertools import takewhile

from autograder.intake import limits, names
from autograder.intake.archives import ArchiveStack
from autograder.intake.entry import PathParts, SubmissionEntry
from autograder.intake.limits import SubmissionError
from autograder.intake.source import get_node
from autograder.intake.tree import Directory, File, PathNode, RejectedNode, filter_ignored, is_archive
from autograder.model.limits import MB
from autograder.model.submission import Submission

type _Child = tuple[str, PathNode, PathParts]


def load_submission(entry: SubmissionEntry) -> Submission:
    """Return the files of `entry`. If they cannot be read, return none, with the cause in `problem`."""
    files: dict[str, bytes] = {}
    problem = entry.problem
    if problem is None:
        try:
            files = _read_files(entry)
        except SubmissionError as error:
            problem = f"{error}."
        except OSError, KeyError:
            problem = "The submission was moved or became unreadable after the class was listed."
    return Submission(entry.student, entry.identity, files, problem, entry.notes)


def _read_files(entry: SubmissionEntry) -> dict[str, bytes]:
    with ArchiveStack() as archives:
        collector = _FileCollector(archives, entry.skip)
        parts = [(part.name, get_node(entry.root, part.path_parts), part.path_parts) for part in entry.parts]
        collector.add_children(parts, (), 0)
        wrapper_depth = _count_wrapper_directories(list(collector.files), entry.layout)
        return {
            "/".join(path[wrapper_depth:]): _read_file(path, file)
            for path, file in sorted(collector.files.items())
        }


class _FileCollector:
    """Collects the files of a submission, and enforces the limits before any of them is read."""

    def __init__(self, archives: ArchiveStack, skip: frozenset[PathParts]) -> None:
        self.files: dict[PathParts, File] = {}
        self._archives, self._skip = archives, skip
        self._entry_count = self._byte_count = 0

    def add_children(self, children: list[_Child], directory: PathParts, archive_depth: int) -> None:
        used_names: set[str] = set()
        # Archives come last, so that an unpacked copy beside one keeps its name.
        for name, node, source_path in sorted(children, key=lambda child: is_archive(child[0], child[1])):
            if source_path in self._skip:
                continue
            is_packed = is_archive(name, node)
            path = (
                *directory,
                _allocate_name(names.normalize_name(names.get_stem(name) if is_packed else name), used_names),
            )
            self._check_limits(path, node)
            if isinstance(node, Directory):
                self._add_directory(node, source_path, path, archive_depth)
            elif isinstance(node, File) and is_packed:
                if archive_depth >= limits.MAX_ARCHIVE_DEPTH:
                    raise SubmissionError(
                        f"Archives are nested past the limit of {limits.MAX_ARCHIVE_DEPTH} deep"
                    )
                inner = self._archives.open_archive(names.normalize_name(name), node)
                if list(filter_ignored(inner.members)) == [path[-1]]:
                    same_name_node = inner.members[path[-1]]
                    inner = same_name_node if isinstance(same_name_node, Directory) else inner
                self._add_directory(inner, source_path, path, archive_depth + 1)
            elif isinstance(node, File):
                self._add_file(path, node)

    def _add_directory(
        self, directory: Directory, source_path: PathParts, path: PathParts, archive_depth: int
    ) -> None:
        children = filter_ignored(directory.list_children())
        self.add_children(
            [(name, node, (*source_path, name)) for name, node in children.items()], path, archive_depth
        )

    def _check_limits(self, path: PathParts, node: PathNode) -> None:
        self._entry_count += 1
        if isinstance(node, RejectedNode):
            raise SubmissionError(f"{_format_path(path)} {node.reason}")
        if self._entry_count > limits.MAX_FILES:
            raise SubmissionError(
                f"The submission is past the limit of {limits.MAX_FILES:,} files and directories"
            )
        if len(path) > limits.MAX_DIRECTORY_DEPTH:
            raise SubmissionError(
                f"Directories are nested past the limit of {limits.MAX_DIRECTORY_DEPTH} deep"
            )
        if len(os.fsencode(path[-1])) > limits.MAX_NAME_BYTES:
            raise SubmissionError(
                f"{_format_path(path)} has a name past the limit of {limits.MAX_NAME_BYTES} bytes"
            )

    def _add_file(self, path: PathParts, file: File) -> None:
        self._byte_count += file.size
        if self._byte_count > limits.MAX_CONTENT_MB * MB:
            raise SubmissionError(
                f"{_format_path(path)} takes the submission past the limit of {limits.MAX_CONTENT_MB} MB"
            )
        self.files[path] = file


def _allocate_name(name: str, used_names: set[str]) -> str:
    """Return `name`, numbered if it is in `used_names`, and add the result to `used_names`."""
    name = name.replace("\0", "_") if name.strip(".") else "_"
    unique_name, copy_number = name, len(used_names)
    while unique_name in used_names:
        unique_name, copy_number = (
            f"{names.get_stem(name)} ({copy_number}){names.get_suffix(name)}",
            copy_number + 1,
        )
    used_names.add(unique_name)
    return unique_name


def _count_wrapper_directories(paths: list[PathParts], layout: frozenset[str]) -> int:
    """Return the number of leading directories that all `paths` share and that are not in `layout`."""
    levels = map(set, zip(*(path[:-1] for path in paths), strict=False))
    return len(list(takewhile(lambda level: len(level) == 1 and min(level).casefold() not in layout, levels)))


def _read_file(path: PathParts, file: File) -> bytes:
    try:
        with file.open() as stream:
            chunks = [stream.read(MB) for _ in range(file.size // MB + 1)]
    except Exception as error:  # The archive libraries raise many kinds on damaged input.
        raise SubmissionError(f"{_format_path(path)} is damaged or cannot be read") from error
    if sum(map(len, chunks)) != file.size:
        raise SubmissionError(f"{_format_path(path)} is damaged, or changed while it was read")
    return b"".join(chunks)


def _format_path(path: PathParts) -> str:
    return repr("/".join(path)[-120:])
