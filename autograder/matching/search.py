"""Looks for a value in a run, and keeps only matches that are unlikely by chance."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from autograder.matching import candidates
from autograder.matching.candidates import REPORTING_ROLES, CandidateBatch, Shape
from autograder.model.candidate import Candidate
from autograder.trace.run import Array, Run

Mask = NDArray[np.bool_]
Predicate = Callable[[Array, Array], Mask]
"""Given candidates and their precision, one along the first axis: which of them are right?"""

MAX_FALSE_MATCH_PROBABILITY = 0.01
NEIGHBOURHOOD = 0.25
"""A guess is taken to fall evenly within this share either side of the answer."""
ROUND_NUMBER_SPACING = 1e-4
MAX_MATCHES = 50
MIN_SCREENED_SIZE = 5000


@dataclass
class Matches:
    reported: list[Candidate] = field(default_factory=list)
    """Printed, plotted or saved, in order."""
    internal: list[Candidate] = field(default_factory=list)
    weak: list[Candidate] = field(default_factory=list)
    """Reported, but with too few digits or among too many others to prove anything."""
    weak_internal: list[Candidate] = field(default_factory=list)
    """In memory, among too many similar values to prove anything."""


def make_tolerance_predicate(expected: Array | float, margin: Array | float) -> Predicate:
    def is_within_margin(values: Array, precision: Array) -> Mask:
        if (
            values.ndim == 2
            and np.shape(expected) == values.shape[1:]
            and values.size > MIN_SCREENED_SIZE
            and np.ndim(margin) < 2
        ):
            # The first entry rules out most windows of a long output.
            first_margin = np.ravel(margin)[0] + precision[:, 0] * (1 + 1e-9)
            is_close = np.asarray(np.abs(values[:, 0] - np.ravel(expected)[0]) <= first_margin)
            errors = np.abs(values[is_close] - expected)
            is_close[is_close] = (errors <= margin + precision[is_close] * (1 + 1e-9)).all(axis=1)
            return is_close
        close = np.abs(values - expected) <= margin + precision * (1 + 1e-9)
        return np.asarray(close if close.ndim == 1 else close.reshape(len(values), -1).all(axis=1))

    return is_within_margin


class Search:
    """All candidates of one shape in one run. Those with an imaginary part are included if `is_complex`."""

    def __init__(self, run: Run, shape: Shape, is_complex: bool = False) -> None:
        self.shape = shape
        self.internal = list(candidates.collect_internal(run, shape, is_complex))
        self.reported = [
            *candidates.collect_printed(run, shape, is_complex),
            *candidates.collect_plotted(run, shape),
        ]
        self._numbers: dict[tuple[float, float], Matches] = {}

    def find_number(self, expected: float, rtol: float = 1e-6, atol: float = 0.0) -> Matches:
        key = expected, atol + rtol * abs(expected)
        if key not in self._numbers:
            self._numbers[key] = self.find_matches(make_tolerance_predicate(*key), expected)
        return self._numbers[key]

    def find_matches(self, predicate: Predicate, number: float | None = None) -> Matches:
        """`number` is the expected value, where that is one number."""
        matches = Matches()
        internal: list[Candidate] = []
        for batch in self.internal:
            is_proven: dict[bytes, bool] = {}
            for index in _find_hits(batch, predicate):
                if (key := batch.values[index].tobytes()) not in is_proven:
                    is_proven[key] = _is_unlikely(batch, index, number)
                (internal if is_proven[key] else matches.weak_internal).append(_make_candidate(batch, index))
        shown = [found for found in internal if found.channel == "shown"]
        # A shown number counts once its digits are seen too. A long array is printed with gaps.
        at_once = REPORTING_ROLES if self.shape else ("saved",)
        for found in internal:
            (matches.reported if found.channel in at_once else matches.internal).append(found)
        for batch in self.reported:
            for index in _find_hits(batch, predicate):
                found = _make_candidate(batch, index)
                backed = _shows_three_digits(found) and any(
                    _is_rounding_of(found, value) for value in internal
                )
                proven = backed or _is_unlikely(batch, index, number)
                (matches.reported if proven else matches.weak).append(found)
        if not any(found.channel == "printed" for found in matches.reported):
            matches.reported += _find_printed_copies(shown, matches.weak)
        matches.reported.sort(key=lambda found: found.order)
        return matches

    def list_near(self, values: Array) -> Iterator[Candidate]:
        """The reported candidates that could be guesses at these values."""
        for batch in self.reported:
            close = make_tolerance_predicate(values, NEIGHBOURHOOD * np.abs(values))(
                batch.values, 0 * batch.precision
            )
            yield from (_make_candidate(batch, index) for index in close.nonzero()[0].tolist())

    def list_candidates(self, reported: bool) -> Iterator[Candidate]:
        """The last candidates of each batch, right or not."""
        for batch in self.reported if reported else self.internal:
            for index in range(max(len(batch.values) - 2000, 0), len(batch.values)):
                yield _make_candidate(batch, index)


def _make_candidate(batch: CandidateBatch, index: int) -> Candidate:
    return Candidate(batch.values[index], batch.precision[index], *batch.origin(index))


def _find_hits(batch: CandidateBatch, predicate: Predicate) -> list[int]:
    indices: list[int] = predicate(batch.values, batch.precision).nonzero()[0][-MAX_MATCHES:].tolist()
    return indices


def _get_maximum(values: Array) -> float:
    # Most searches are for one number, where NumPy's reductions cost more than all else.
    return float(values.max() if values.ndim else values)


def _shows_three_digits(found: Candidate) -> bool:
    return _get_maximum(abs(found.values)) >= 199 * _get_maximum(found.precision)


def _is_rounding_of(found: Candidate, exact: Candidate) -> bool:
    return _get_maximum(abs(exact.values - found.values) - found.precision * (1 + 1e-9)) <= 0


def _find_printed_copies(shown: list[Candidate], weak: list[Candidate]) -> list[Candidate]:
    """However few the digits, they prove a value that the program was seen to format just before."""
    printed = {}
    for value in shown:
        after = [f for f in weak if f.order > value.order and f.values.any() and _is_rounding_of(f, value)]
        if found := min(after, key=lambda f: (f.order, f.precision.max()), default=None):
            printed[id(found)] = found
    return list(printed.values())


def _is_unlikely(batch: CandidateBatch, index: int, number: float | None) -> bool:
    """Return True if the expected number of chance matches in `batch` is within the allowed probability."""
    values, size = batch.values[index], abs(batch.values[index])
    # A simple fraction can be hit exactly by counting, so its last digits prove nothing.
    least = ROUND_NUMBER_SPACING * size if number is None or _is_simple_fraction(number) else 0.0
    margin = batch.precision[index] + least + (0.0 if number is None else abs(values - number))
    if values.ndim:
        chance = np.minimum(margin[size > 0] / (NEIGHBOURHOOD * size[size > 0]), 1).prod()
    else:
        chance = min(margin / (NEIGHBOURHOOD * size), 1) if size else 1
    if chance > MAX_FALSE_MATCH_PROBABILITY or chance * len(batch.values) <= MAX_FALSE_MATCH_PROBABILITY:
        return bool(chance <= MAX_FALSE_MATCH_PROBABILITY)
    near = batch.values[make_tolerance_predicate(values, NEIGHBOURHOOD * size)(batch.values, batch.precision)]
    return bool(
        chance * len(np.unique(near, axis=0 if near.ndim > 1 else None)) <= MAX_FALSE_MATCH_PROBABILITY
    )


@functools.lru_cache(64)
def _is_simple_fraction(number: float) -> bool:
    multiples = number * np.arange(1, 1001)
    return bool((np.abs(multiples - multiples.round()) <= 1e-12 * np.abs(multiples)).any())


def is_unchanged_in_run(run: Run, evidence: list[Candidate]) -> bool:
    """Whether another run reports the very same values."""
    is_complex = any(np.iscomplexobj(found.values) for found in evidence)
    searches = {shape: Search(run, shape, is_complex) for shape in {found.values.shape for found in evidence}}

    def is_in_run(found: Candidate) -> bool:
        search = searches[found.values.shape]
        same = make_tolerance_predicate(found.values, 0.0)
        sources = search.reported if found.channel in ("printed", "plotted") else search.internal
        return any(same(batch.values, np.zeros_like(batch.precision)).any() for batch in sources)

    return bool(evidence) and all(map(is_in_run, evidence))


def is_in_source(run: Run, evidence: list[Candidate]) -> bool:
    """Whether the program's own text holds all of these values, and some of them to three digits."""
    if not evidence:
        return False
    values = np.abs(np.concatenate([found.values.ravel() for found in evidence]))[:MAX_MATCHES, None]
    typed, precision = np.abs(run.source_literals.values), run.source_literals.precision
    matches = np.abs(values - typed) <= precision * (1 + 1e-9)
    precise = matches & (typed >= 199 * precision)
    return bool(precise.any() and (precise | (values == typed)).any(axis=1).all())
