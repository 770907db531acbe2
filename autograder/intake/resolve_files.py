"""Finds the rubric's files in a submission. Files that match equally well are reported as ambiguous."""

from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace

from autograder.intake import names
from autograder.intake.file_spec import ANY_NAME, FileSpec
from autograder.intake.programs import Source, inspect_sources, select_programs, strip_comments
from autograder.model.submission import FileMatch

type Files = Mapping[str, bytes]

_DOCUMENT_REASON = "the code may be in a document, which cannot be run"
_EQUIVALENT_SUFFIXES = {".yaml": ".yml", ".yml": ".yaml"}


def resolve_files(
    files: Files, file_specs: Mapping[str, FileSpec], starter_files: Files = frozendict()
) -> dict[str, FileMatch]:
    """Return the match in `files` for each name in `file_specs`.

    Unchanged copies of `starter_files` are ignored beside the student's work in another language.
    """
    assigned_paths = _assign_files(
        files, {key: file.path for key, file in file_specs.items() if file.path != ANY_NAME}
    )
    wrapper_prefix = _find_wrapper_prefix(files, file_specs)
    matches: dict[str, FileMatch] = {}
    for key, file in file_specs.items():
        others = {path for other, paths in assigned_paths.items() if other != key for path in paths}
        if file.code:
            other_paths = {path for path in others if _get_name_distance(path, file.path) is None}
            match = _match_program(files, other_paths, file, starter_files)
        else:
            match = _match_single_file(files, _select_closest(assigned_paths.get(key, []), file.path))
        exact_paths = {file.path, *([file.matlab_path] if file.code and file.accepts_matlab else [])}
        found_paths = match.ambiguous_paths if match.reason else match.paths
        if any(wrapper_prefix + path in found_paths for path in exact_paths):
            match = replace(match, exact=True)
        matches[key] = match
    matched_paths = {path for match in matches.values() for path in match.paths}
    documents = [file.path for file in file_specs.values() if names.get_suffix(file.path) == ".pdf"]
    for key, file in file_specs.items():
        if matches[key] == FileMatch() and not file.code:
            unmatched_paths = sorted(files.keys() - matched_paths, key=names.get_natural_sort_key)
            matches[key] = (
                _match_document(files, unmatched_paths, file.path, documents)
                if file.path in documents
                else _match_by_stem(unmatched_paths, file.path)
            )
    return matches


def _get_name_distance(path: str, expected_path: str) -> int | None:
    """Return 0 if `path` is `expected_path`, 1 to 4 for looser matches, and None for no match."""
    if names.get_suffix(path) not in (
        names.get_suffix(expected_path),
        _EQUIVALENT_SUFFIXES.get(names.get_suffix(expected_path)),
    ):
        return None
    if path == expected_path:
        return 0
    if f"/{path}".casefold().endswith(f"/{expected_path}".casefold()) and "/" in expected_path:
        return 1
    if names.get_basename(path).casefold() == names.get_basename(expected_path).casefold():
        return 2
    if names.split_words(names.get_original_stem(path)) == names.split_words(names.get_stem(expected_path)):
        return 3
    singular = names.get_stem(expected_path).removesuffix("s")
    return 4 if any(names.contains_words(names.get_stem(path), singular + end) for end in ("", "s")) else None


def _assign_files(files: Files, expected_paths: Mapping[str, str]) -> dict[str, list[str]]:
    """Assign each of `files` to the key of its closest expected path. A file with a tie is unassigned."""
    assigned_paths: dict[str, list[str]] = {key: [] for key in expected_paths}
    for path in files:
        ranks = {
            key: rank
            for key in expected_paths
            if (rank := _get_name_distance(path, expected_paths[key])) is not None
        }
        closest = [key for key in ranks if ranks[key] == min(ranks.values())]
        if len(closest) == 1:
            assigned_paths[closest[0]].append(path)
    return assigned_paths


def _select_closest(paths: Iterable[str], expected_path: str) -> list[str]:
    ranks = {path: rank for path in paths if (rank := _get_name_distance(path, expected_path)) is not None}
    best = min(ranks.values(), default=0)
    return [path for path in ranks if ranks[path] == best]


def _deduplicate_paths(files: Files, paths: Iterable[str]) -> list[str]:
    """Return `paths` sorted, keeping only the shortest path among files with identical content."""
    kept = {files[path]: path for path in sorted(paths, key=lambda path: (len(path), path), reverse=True)}
    return sorted(kept.values(), key=names.get_natural_sort_key)


def _match_single_file(files: Files, paths: Iterable[str]) -> FileMatch:
    distinct = tuple(_deduplicate_paths(files, paths))
    return FileMatch(distinct) if len(distinct) == 1 else FileMatch(ambiguous_paths=distinct)


def _find_wrapper_prefix(files: Files, file_specs: Mapping[str, FileSpec]) -> str:
    """Return the prefix of the one directory in `files` that holds the handout's layout, if any."""
    nested = [file.path for file in file_specs.values() if "/" in file.path]
    matches = {
        path.removesuffix(tail) for tail in nested for path in files if f"/{path}".endswith(f"/{tail}")
    }
    return matches.pop() if len(matches) == 1 else ""


def _match_program(files: Files, other_paths: Set[str], spec: FileSpec, starter_files: Files) -> FileMatch:
    """Return the programs for `spec` among `files`. `other_paths` match the rubric's other files by name."""
    sources = inspect_sources({path: files[path] for path in files.keys() - other_paths})
    starter_paths = _find_superseded_starter(files, sources, starter_files)
    sources = {path: source for path, source in sources.items() if path not in starter_paths}
    unrunnable = {path: source.obstacle for path, source in sources.items() if source.obstacle}
    runnable = {path: source for path, source in sources.items() if not source.obstacle}
    matlab = {path: source for path, source in runnable.items() if source.is_matlab}
    python = {path: source for path, source in runnable.items() if not source.is_matlab}
    candidates = {path: python[path] for path in python if names.get_suffix(path) in names.PYTHON_SUFFIXES}
    if not select_programs(candidates):
        # A file with another suffix runs only if no other file holds a program.
        candidates = matlab if select_programs(matlab) else python
    elif spec.several and spec.accepts_matlab:
        candidates |= matlab
    elif select_programs(matlab) and _rank_sources(matlab, spec.matlab_path) > _rank_sources(
        candidates, spec.path
    ):
        candidates = matlab
    has_handout_path = spec.path in starter_paths
    if candidates is matlab and spec.path != ANY_NAME:
        spec = replace(spec, path=spec.matlab_path)
    if not select_programs(candidates):
        if unrunnable:
            paths = tuple(sorted(unrunnable, key=names.get_natural_sort_key))
            return FileMatch(ambiguous_paths=paths, reason=unrunnable[paths[0]], exact=spec.path == ANY_NAME)
        if documents := _find_code_documents(files, other_paths, spec, has_sources=bool(sources)):
            return FileMatch(ambiguous_paths=documents, reason=_DOCUMENT_REASON)
    match = _choose_programs(files, candidates, spec)
    contents = {files[path] for path in candidates}
    skipped = [
        path for path in sources.keys() - candidates if sources[path].has_code and files[path] not in contents
    ]
    return replace(
        match,
        unused_paths=(*match.unused_paths, *sorted(skipped, key=names.get_natural_sort_key)),
        exact=has_handout_path or (spec.path == ANY_NAME and bool(match.paths or match.ambiguous_paths)),
    )


def _find_superseded_starter(files: Files, sources: Mapping[str, Source], starter_files: Files) -> set[str]:
    """Return the paths in `sources` of one language, if only the other language adds code to the starter."""
    code = {
        path: source.is_matlab for path, source in sources.items() if source.has_code and not source.obstacle
    }
    if len(set(code.values())) < 2:
        return set()
    given = {strip_comments(path, starter_files[path]) for path in inspect_sources(starter_files)}
    languages = {code[path] for path in code if strip_comments(path, files[path]) not in given}
    return {path for path in code if code[path] not in (languages or {False})}


def _rank_sources(sources: Mapping[str, Source], expected_path: str) -> tuple[bool, bool]:
    """Return whether a program in `sources` has the name of `expected_path`, and whether one is a script."""
    programs = [path for path in select_programs(sources) if not sources[path].only_defines]
    named = _select_closest([path for path in sources if sources[path].has_code], expected_path)
    return bool(named), bool(programs)


def _find_code_documents(
    files: Files, other_paths: Set[str], spec: FileSpec, has_sources: bool
) -> tuple[str, ...]:
    """Return the documents in `files` that may be an export or a screenshot of the program `spec`.

    Images, and documents in `other_paths`, count only if not even an empty source file was submitted.
    A document in `other_paths` must also be in the program's directory.
    """

    def may_hold_code(path: str) -> bool:
        if path in other_paths:
            return not has_sources and _get_parent_name(spec.path) in ("", _get_parent_name(path))
        return not (has_sources and names.get_suffix(path) in names.IMAGE_SUFFIXES)

    documents = (path for path in files if names.get_suffix(path) in names.DOCUMENT_SUFFIXES)
    return tuple(sorted(filter(may_hold_code, documents), key=names.get_natural_sort_key))


def _choose_programs(files: Files, sources: Mapping[str, Source], spec: FileSpec) -> FileMatch:
    """Return the files to run for `spec` among the runnable `sources`."""
    nonempty = [path for path, source in sources.items() if source.has_code]
    named = [
        path
        for path in _select_closest(nonempty, spec.path)
        if (_get_name_distance(path, spec.path) or 0) <= 2
    ]
    programs = select_programs(sources)
    others = [path for path in programs if all(files[path] != files[named_path] for named_path in named)]
    if named and not spec.several and not (others and all(sources[path].only_defines for path in named)):
        return replace(_match_single_file(files, named), unused_paths=tuple(others))
    programs = programs or _select_closest(sources, spec.path) or nonempty or list(sources)
    if not spec.several:
        return _match_single_file(files, others or programs)
    programs = _deduplicate_paths(files, programs)
    version_counts = Counter(map(_get_version_key, programs))
    versions = tuple(path for path in programs if version_counts[_get_version_key(path)] > 1)
    return FileMatch(ambiguous_paths=versions) if versions else FileMatch(tuple(programs))


def _get_version_key(path: str) -> str:
    language = "matlab" if names.get_suffix(path) in names.MATLAB_SUFFIXES else ""
    return f"{path.rpartition('/')[0]}/{names.get_original_stem(path)}/{language}"


def _match_document(
    files: Files, unmatched_paths: list[str], expected_path: str, documents: list[str]
) -> FileMatch:
    """Return the match for `expected_path` among `unmatched_paths`. `documents` are the rubric's PDFs."""
    pdfs = [path for path in unmatched_paths if names.get_suffix(path) == ".pdf"]
    if len(documents) == 1 and len(_deduplicate_paths(files, pdfs)) == 1:
        return _match_single_file(files, pdfs)
    candidates = [path for path in unmatched_paths if names.get_suffix(path) in names.DOCUMENT_SUFFIXES]
    other_directories = {_get_parent_name(other) for other in documents if other != expected_path}
    eligible = [
        path
        for path in candidates
        if _get_parent_name(path) not in other_directories and names.get_suffix(path) != ".tex"
    ]
    if (
        len(eligible) == 1
        and eligible[0] in pdfs
        and _get_parent_name(eligible[0]) == _get_parent_name(expected_path) != ""
    ):
        return FileMatch(tuple(eligible))
    return FileMatch(ambiguous_paths=tuple(candidates))


def _get_parent_name(path: str) -> str:
    return names.get_basename(path.rpartition("/")[0]).casefold()


def _match_by_stem(unmatched_paths: list[str], expected_path: str) -> FileMatch:
    return FileMatch(
        ambiguous_paths=tuple(
            path
            for path in unmatched_paths
            if names.get_original_stem(path) == names.get_stem(expected_path).casefold()
        )
    )
