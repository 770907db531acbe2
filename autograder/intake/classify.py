"""Decides whether a directory holds a class or one submission, or that it could be either."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

from autograder.intake import names
from autograder.intake.file_spec import FileSpec, get_layout_directories
from autograder.intake.programs import MAX_SCANNED_BYTES, inspect_source
from autograder.intake.tree import Directory, File, PathNode, filter_ignored, is_archive

type PathKind = Literal["class", "submission"]

_CODE_SUFFIXES = (*names.PYTHON_SUFFIXES, *names.MATLAB_SUFFIXES, *names.OTHER_CODE_SUFFIXES)
_WORK_SUFFIXES = (*_CODE_SUFFIXES, *names.ARCHIVE_SUFFIXES, *names.DOCUMENT_SUFFIXES)
# These four patterns match the canonical words of a name, joined by spaces.
_COMPONENT_NAME = re.compile(
    r"(?:(?:hw|lab|q|part|section)(?: \d{1,2})?(?: [a-h])? ?)+"
    r"|main|run|src|code|lib|utils?|helpers?|common|models?|plots?|figures?|figs|images|scripts|notebooks?"
    r"|tests?(?: .*)?|conftest|setup|init|solutions?|report|data|docs|results?|outputs?"
    r"|(?:hw (?:\d+ )?)?(?:old|new|backup|draft|final|v \d)"
)
_HOMEWORK_NAME = re.compile(r"\b(?:hw|lab|project|starter|submission|main|master|code|src)\b")
_CLASS_NAME = re.compile(r"\b(?:class|submissions|students|section|samples)\b")
_SECTION_NAME = re.compile(
    r"(?:section|sec|class|lab|tutorial|recitation|cohort|late|submissions|students)(?: \d+)?(?: [a-z])?"
)
_NUMBERED_NAME = re.compile(r"(?:p|ex|q)[ _-]?0\d+|(?:p|hw|lab)[ _-]?\d+|\d|(?:ex|q)[ _-]?\d{2,}", re.I)
_PROBLEM_SUFFIX = re.compile(
    r"[ _-](?:(?:q|question|problem|ex|exercise|task|part)[ _-]?\d{1,2}[a-h]?|part[ _-]?[a-h])$", re.I
)
_MAX_COMPONENTS = 12
_MAX_EXTRA_PROGRAMS = 4
_MAX_SCANNED_DIRECTORIES = 20


def could_be_work(name: str, node: PathNode) -> bool:
    """Return whether the entry `name` is a directory, an archive, a program or a document."""
    return not isinstance(node, File) or names.get_suffix(_strip_text_suffix(name)) in _WORK_SUFFIXES


def is_container(name: str, node: PathNode) -> bool:
    return isinstance(node, Directory) or is_archive(name, node)


def is_class_name(name: str) -> bool:
    return bool(_CLASS_NAME.search(_join_words(name)))


def is_section_name(name: str) -> bool:
    return bool(_SECTION_NAME.fullmatch(_join_words(name)))


def is_homework_name(name: str) -> bool:
    return bool(_HOMEWORK_NAME.search(_join_words(name)))


def is_student_id(name: str) -> bool:
    return bool(re.match(r"[^\W\d]{0,8}\d\d", name)) and not is_homework_name(name)


def is_student_in_class(name: str, parent_name: str) -> bool:
    """Return whether `name` is an id and `parent_name` names a class, as in `submissions/s004`."""
    is_section = is_class_name(name) or is_section_name(name)
    return is_class_name(parent_name) and is_student_id(name) and not is_section


def get_label(name: str, node: PathNode) -> str:
    """Return the name of a directory, or the stem of a file."""
    return names.normalize_name(
        name if isinstance(node, Directory) else names.get_stem(_strip_text_suffix(name))
    )


def strip_problem_suffix(label: str) -> str:
    """Return `ann` for `ann_q1` or `ann-part-b`. Any other `label` is returned unchanged."""
    owner = _PROBLEM_SUFFIX.sub("", label)
    return owner if owner and not _is_component(owner) else label


@dataclass
class _Labels:
    """The labels of a directory's entries, grouped by what they suggest."""

    layout: set[str] = field(default_factory=set)
    """The handout's top-level directories, and files that belong in them."""
    deliverables: set[str] = field(default_factory=set)
    """The handout's documents."""
    components: set[str] = field(default_factory=set)
    """Parts of one piece of work: `q1`, `utils`, the handout's program, an imported module."""
    numbered: set[str] = field(default_factory=set)
    """Labels such as `p01`, which number either problems or people."""
    containers: set[str] = field(default_factory=set)
    programs: set[str] = field(default_factory=set)
    documents: set[str] = field(default_factory=set)
    has_repeated_program: bool = False
    """Whether two directories hold a program with the handout's name, or with another specific name."""


def classify_directory(
    title: str, children: Mapping[str, PathNode], file_specs: Mapping[str, FileSpec]
) -> PathKind | None:
    """Return the kind of the directory `title`, which holds `children`, or None if it could be either."""
    labels = _group_labels(children, file_specs)
    if not labels.layout and (owners := _find_layout_owners(children, file_specs)):
        return None if all(map(_is_version_of_homework, owners)) else "class"
    if labels.layout:
        labels.components |= labels.numbered
    elif len(labels.numbered) > 1 and not _are_ids(labels.containers | labels.programs):
        return _classify_numbered(title, labels)
    known = labels.layout | labels.deliverables | labels.components | labels.numbered
    people = (labels.containers | labels.programs) or labels.documents
    if _are_ids(people) or (not known and _are_ids(people | labels.documents)):
        return None if labels.layout or (labels.deliverables and not labels.containers) else "class"
    if is_class_name(title) and people and len(people) >= len(known) and not labels.layout:
        return "class"
    if not people:
        return _classify_components(title, children, labels) if known else "class"
    if len(people) > max(_MAX_COMPONENTS, 2 * len(known)):
        return "class"
    if labels.layout or labels.deliverables:
        is_small = len(people) <= _MAX_EXTRA_PROGRAMS and len(labels.containers) <= max(len(labels.layout), 1)
        return "submission" if is_small else None
    if len(people) == 1:
        return "submission" if known or not labels.containers else "class"
    takes_several = any(spec.several for spec in file_specs.values())
    # One student who may submit several programs can have a `main.py` in each directory.
    repeated = set(_find_repeated_programs(children)) - ({"main"} if takes_several else set())
    if len(labels.containers) > _MAX_EXTRA_PROGRAMS or (len(labels.containers) > 1 and repeated):
        return "class"
    if known:
        return "submission" if people == labels.documents and len(people) <= _MAX_EXTRA_PROGRAMS else None
    archive_count = sum(is_archive(name, node) for name, node in children.items())
    return None if takes_several and archive_count < 2 else "class"


def _classify_numbered(title: str, labels: _Labels) -> PathKind | None:
    """Classify entries such as `p01` and `p02`. Students reuse a program name; problems do not."""
    if is_class_name(title) or len(labels.numbered) > _MAX_COMPONENTS:
        return "class"
    if labels.deliverables and not labels.containers:
        return "submission"
    are_padded = all(re.fullmatch(r"p\d{2,}", label, re.I) for label in labels.numbered)
    return "class" if are_padded and labels.has_repeated_program else None


def _classify_components(title: str, children: Mapping[str, PathNode], labels: _Labels) -> PathKind | None:
    """Classify a directory in which no label reads as a person."""
    if labels.layout or labels.deliverables:
        return "submission"
    if len(labels.components) > _MAX_COMPONENTS:
        return "class"
    sections = [name for name, node in children.items() if is_container(name, node) and is_section_name(name)]
    is_unclear = (
        len(sections) > 1
        or labels.has_repeated_program
        or (is_class_name(title) and len(labels.components) > 1)
    )
    return None if is_unclear else "submission"


def _group_labels(children: Mapping[str, PathNode], file_specs: Mapping[str, FileSpec]) -> _Labels:
    layout = get_layout_directories(file_specs)
    nested_names = {names.get_basename(s.path).casefold() for s in file_specs.values() if "/" in s.path}
    specs_by_stem = {
        _join_words(names.get_stem(spec.path)): spec
        for spec in file_specs.values()
        if names.get_suffix(spec.path) in _WORK_SUFFIXES
    }
    modules = _find_imported_modules(children)
    labels = _Labels()
    labels.has_repeated_program = any(
        _join_words(stem) in specs_by_stem or not _is_component(stem)
        for stem in _find_repeated_programs(children)
    )
    for name, node in children.items():
        is_file = isinstance(node, File) and not is_archive(name, node)
        label = names.get_original_stem(_strip_text_suffix(name)) if is_file else get_label(name, node)
        spec = specs_by_stem.get(_join_words(label)) if is_file else None
        is_code = names.get_suffix(_strip_text_suffix(name)) in _CODE_SUFFIXES
        if (label.casefold() in layout and not is_file) or (name.casefold() in nested_names and not is_code):
            labels.layout.add(label)
        elif not could_be_work(name, node) or names.get_suffix(name) in names.IMAGE_SUFFIXES:
            continue
        elif not spec and _NUMBERED_NAME.fullmatch(label):
            labels.numbered.add(label)
        elif spec and not spec.code and not is_code:
            labels.deliverables.add(label)
        elif spec or _is_component(label) or label.casefold() in modules:
            labels.components.add(label)
        elif is_file:
            (labels.programs if is_code else labels.documents).add(strip_problem_suffix(label))
        elif len(labels.containers) > _MAX_COMPONENTS or _list_work_files(name, node):
            labels.containers.add(label)
    return labels


def _find_imported_modules(children: Mapping[str, PathNode]) -> set[str]:
    """Return the lowercase names that the Python files among `children` import, except their own."""
    programs = {
        name: node
        for name, node in children.items()
        if isinstance(node, File) and names.get_suffix(name) in names.PYTHON_SUFFIXES
    }
    modules: set[str] = set()
    for name, file in programs.items() if len(programs) <= _MAX_COMPONENTS else ():
        # The archive libraries raise many types on damaged input, which loading reports later.
        with suppress(Exception), file.open() as stream:
            imports = inspect_source(name, stream.read(MAX_SCANNED_BYTES)).imports
            modules |= {module.casefold() for module in imports - {names.get_stem(name)}}
    return modules


def _find_layout_owners(children: Mapping[str, PathNode], file_specs: Mapping[str, FileSpec]) -> list[str]:
    """Return the directories among `children` that hold the handout's layout, if there are several."""
    layout = get_layout_directories(file_specs)
    owners = [
        name
        for name, directory in _sample_directories(children)
        if any(child.casefold() in layout for child in directory.list_children())
    ]
    return owners if len(owners) > 1 else []


def _find_repeated_programs(children: Mapping[str, PathNode]) -> list[str]:
    """Return the program stems that occur in more than one directory among `children`."""
    counts: Counter[str] = Counter()
    for name, directory in _sample_directories(children):
        programs = (
            file for file in _list_work_files(name, directory) if names.get_suffix(file) in _CODE_SUFFIXES
        )
        counts.update(set(map(names.get_original_stem, programs)))
    return [stem for stem, count in counts.items() if count > 1 and stem != "__init__"]


def _sample_directories(children: Mapping[str, PathNode]) -> Iterable[tuple[str, Directory]]:
    directories = ((name, node) for name, node in children.items() if isinstance(node, Directory))
    return islice(directories, _MAX_SCANNED_DIRECTORIES)


def _list_work_files(name: str, node: PathNode) -> list[str]:
    """Return the names of the programs, documents and archives under `node`, which is called `name`.

    The search is bounded. An archive, or a directory that the search does not reach, counts as work.
    """
    queue, work_names = [(name, node)], []
    remaining_directories = _MAX_SCANNED_DIRECTORIES
    while queue:
        name, node = queue.pop()
        if isinstance(node, Directory) and remaining_directories:
            remaining_directories -= 1
            queue += filter_ignored(node.list_children()).items()
        elif could_be_work(name, node) and names.get_suffix(name) not in names.IMAGE_SUFFIXES:
            work_names.append(name)
    return work_names


def _are_ids(labels: Collection[str]) -> bool:
    """Return whether there are several `labels`, which differ only in a number of two or more digits."""
    patterns = {re.sub(r"\d", "0", label) for label in labels}
    return len(labels) > 1 and len(patterns) == 1 and "00" in patterns.pop()


def _is_version_of_homework(name: str) -> bool:
    return bool(
        re.fullmatch(r"(?:hw(?: \d+)? ?)?(?:old|new|backup|draft|final|copy|v \d)?", _join_words(name))
    )


def _is_component(label: str) -> bool:
    return bool(_COMPONENT_NAME.fullmatch(_join_words(label)))


def _strip_text_suffix(name: str) -> str:
    """Return `a.py` for `a.py.txt`. Any other `name` is returned unchanged."""
    stem = names.get_stem(name)
    return stem if names.get_suffix(name) == ".txt" and names.get_suffix(stem) in _CODE_SUFFIXES else name


def _join_words(name: str) -> str:
    return " ".join(names.split_words(name))
