"""Collects the evidence for each pair of students that stands out."""

import itertools
import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import JsonValue

from autograder.intake.programs import inspect_sources, is_notebook, read_notebook_code
from autograder.model.report import ItemResult, Report
from autograder.model.verdict import HARDCODED
from autograder.results.output_directory import OutputDirectory
from autograder.similarity.code_similarity import LARGE_GROUP, SMALL_GROUP, find_similar_code
from autograder.similarity.features import Feature, Location, extract_features
from autograder.tables.decode import decode_text

MIN_IDENTICAL_FEATURE_COUNT = 10
MIN_SHARED_VALUE_COUNT = 3
MIN_VALUE_SHARE = 0.5
MIN_SIGNIFICANT_DIGITS = 4
MAX_WRONG_VALUE_GROUP = 3
WRONG_VALUE_STRENGTH = 0.5
_MAX_SHOWN_VALUES = 3

type _IndexPair = tuple[int, int]


@dataclass(frozen=True)
class Work:
    """What is compared of one submission."""

    student: str
    sources: dict[str, str]
    unseeded_values: frozenset[float]
    wrong_values: frozenset[tuple[str, tuple[float, ...]]]
    """The id of each failed item whose cause is not a known mistake, with the student's numbers."""


class PairEvidence(NamedTuple):
    strength: float
    """From 0 to 1."""
    description: str


@dataclass(frozen=True)
class SimilarPair:
    first: Work
    second: Work
    evidence: list[PairEvidence]

    @property
    def score(self) -> float:
        """From 0 to 1, and higher with each piece of evidence. It orders pairs, and is no probability."""
        return 1 - math.prod(1 - evidence.strength for evidence in self.evidence)


def read_work(output_directory: OutputDirectory, report: Report) -> Work:
    """Return the work of `report`, with the code that `output_directory` stores for it."""
    files = {
        a.name: output_directory.get_blob_path(a.blob).read_bytes()
        for a in report.attachments
        if a.kind == "code"
    }
    wrong_values = {(item.id, values) for item in report.items if (values := _get_wrong_values(item))}
    return Work(
        report.student, select_sources(files), frozenset(report.unseeded_values), frozenset(wrong_values)
    )


def select_sources(files: Mapping[str, bytes]) -> dict[str, str]:
    """Return the code of each script and notebook among `files`."""
    sources = {}
    for path in inspect_sources(files):
        text = read_notebook_code(files[path]) if is_notebook(path, files[path]) else decode_text(files[path])
        sources[path] = "\n".join(text.splitlines())
    return sources


class ClassComparison:
    """Compares `works` with each other. Code that is also in `starter_sources` does not count."""

    def __init__(self, works: Sequence[Work], starter_sources: Mapping[str, str]) -> None:
        self._works = works
        self._starter_features = extract_features(starter_sources).keys()

    def extract_own_features(self, work: Work) -> dict[Feature, set[Location]]:
        """Return the features of `work` that the starter lacks, with their locations."""
        features = extract_features(work.sources)
        return {
            feature: lines for feature, lines in features.items() if feature not in self._starter_features
        }

    def find_pairs(self) -> list[SimilarPair]:
        """Return the pairs that stand out, the highest score first."""
        evidence: dict[_IndexPair, list[PairEvidence]] = defaultdict(list)
        for indices, found in (
            *self._compare_code().items(),
            *self._compare_output(),
            *self._compare_errors(),
        ):
            evidence[indices].append(found)
        pairs = [
            SimilarPair(self._works[a], self._works[b], found) for (a, b), found in sorted(evidence.items())
        ]
        return sorted(pairs, key=lambda pair: (-round(pair.score, 3), -len(pair.evidence)))

    def _compare_code(self) -> dict[_IndexPair, PairEvidence]:
        evidence = {
            indices: PairEvidence(share, f"{share:.0%} of the shorter code is also in the other")
            for indices, share in find_similar_code(map(self.extract_own_features, self._works)).items()
        }
        texts = [[tuple(sorted(work.sources.values()))] for work in self._works]
        for a, b in _find_shared_keys(texts, SMALL_GROUP.get_group_limit(len(texts))):
            if len(self.extract_own_features(self._works[a])) >= MIN_IDENTICAL_FEATURE_COUNT:
                evidence[a, b] = PairEvidence(1.0, "identical code")
        return evidence

    def _compare_output(self) -> Iterator[tuple[_IndexPair, PairEvidence]]:
        value_sets = [work.unseeded_values for work in self._works]
        group_limit = LARGE_GROUP.get_group_limit(len(value_sets))
        for (a, b), values in _find_shared_keys(value_sets, group_limit).items():
            share = len(values) / min(len(value_sets[a]), len(value_sets[b]))
            if len(values) >= MIN_SHARED_VALUE_COUNT and share >= MIN_VALUE_SHARE:
                listed = _format_values(sorted(values))
                yield (
                    (a, b),
                    PairEvidence(share, f"the same {len(values)} results of unseeded code ({listed})"),
                )

    def _compare_errors(self) -> Iterator[tuple[_IndexPair, PairEvidence]]:
        group_limit = max(2, min(MAX_WRONG_VALUE_GROUP, len(self._works) // 10))
        for indices, shared in _find_shared_keys([w.wrong_values for w in self._works], group_limit).items():
            listed = ", ".join(f"{item} ({_format_values(values)})" for item, values in sorted(shared))
            yield indices, PairEvidence(WRONG_VALUE_STRENGTH, f"the same rare wrong value in {listed}")


def _find_shared_keys[K: Hashable](
    key_sets: Iterable[Collection[K]], group_limit: int
) -> dict[_IndexPair, list[K]]:
    """Return the keys that each pair of `key_sets` shares, among those in at most `group_limit` sets."""
    holders = defaultdict(list)
    for index, keys in enumerate(key_sets):
        for key in keys:
            holders[key].append(index)
    shared = defaultdict(list)
    for key, indices in holders.items():
        if len(indices) <= group_limit:
            for pair in itertools.combinations(indices, 2):
                shared[pair].append(key)
    return shared


def _get_wrong_values(item: ItemResult) -> tuple[float, ...]:
    """Return the numbers found for `item` if they are wrong, unexplained and unlikely to recur by chance."""
    status = item.decided.automatic.status if item.decided else item.status
    if status not in ("failed", "partial") or item.mistake not in (None, HARDCODED):
        return ()
    expected = set(_list_numbers(item.staff.expected))
    found = tuple(_list_numbers(item.staff.found))
    unexpected = [v for v in found if not any(math.isclose(v, e, rel_tol=1e-3) for e in expected)]
    return found if any(v != float(f"{v:.{MIN_SIGNIFICANT_DIGITS - 1}g}") for v in unexpected) else ()


def _list_numbers(value: JsonValue) -> Iterator[float]:
    """Yield the floats in `value`, rounded so that the order of operations does not matter."""
    if isinstance(value, float):
        yield float(f"{value:.7g}")
    elif isinstance(value, list | dict):
        for element in value.values() if isinstance(value, dict) else value:
            yield from _list_numbers(element)


def _format_values(values: Sequence[float]) -> str:
    shown = ", ".join(f"{value:.7g}" for value in values[:_MAX_SHOWN_VALUES])
    return shown + ", ..." * (len(values) > _MAX_SHOWN_VALUES)
