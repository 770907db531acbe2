"""Finds the lines of a program that show one of many proportions, in any usual notation."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from autograder.matching.evidence import RunEvidence
from autograder.model.candidate import Candidate
from autograder.trace.run import Array

RTOL = 1e-6
MAX_REPORTED_MATCHES = 12
MAX_INTERNAL_MATCHES = 2
"""A site with more distinct matches, such as a running total, passes the proportions by chance."""
MAX_PRINTED_NUMBERS = 1000
"""So does a line of the program that prints more numbers than this."""
MAX_MATCHES = 2000


class Notation(NamedTuple):
    """Shows the proportion p as `offset + factor * p`."""

    factor: float
    offset: float

    @property
    def is_complement(self) -> bool:
        return self.factor < 0

    def express_proportions(self, proportions: Array) -> Array:
        return self.offset + self.factor * proportions


NOTATIONS = (Notation(1, 0), Notation(100, 0), Notation(-1, 1), Notation(-100, 100))
"""A fraction and a percentage, then those of the complement."""


class ValueSite(NamedTuple):
    """A position in the program that gives a number. It is the same in every run."""

    file: str
    line: int
    letters: str
    """The last letters of the number's label."""
    is_reported: bool


def find_proportions(
    evidence: RunEvidence, proportions: Array, notation: Notation, resolution: float
) -> dict[tuple[ValueSite, int], Candidate]:
    """Return the last number of each site that shows one of `proportions`, by site and that one's index.

    Digits that cannot tell proportions `resolution` apart count only through the value that was formatted.
    """
    search, targets = evidence.get_search(()), notation.express_proportions(proportions)
    printed = evidence.run.printed
    counts = Counter((line.file, line.line) for line in map(printed.get_line, range(len(printed.values))))
    sites: dict[ValueSite, list[tuple[Candidate, list[int]]]] = defaultdict(list)
    for batch in (*search.reported, *search.internal):
        is_near = _compute_distances(batch.values, targets) <= batch.precision + RTOL * np.abs(targets).max()
        for index in np.flatnonzero(is_near & (batch.precision <= abs(notation.factor) * resolution / 2))[
            -MAX_MATCHES:
        ]:
            found = Candidate(batch.values[index], batch.precision[index], *batch.origin(int(index)))
            is_equal = np.abs(found.values - targets) <= found.precision + RTOL * np.abs(targets)
            is_reported = found.channel in ("printed", "plotted", "shown", "saved")
            is_result = is_reported or (
                found.channel in ("assigned", "returned") and notation == NOTATIONS[0]
            )
            is_crowded = found.channel == "printed" and counts[found.file, found.line] > MAX_PRINTED_NUMBERS
            if is_equal.any() and is_result and not is_crowded:
                site = ValueSite(
                    found.file, found.line, re.sub(r"[^A-Za-z]+", "", found.label)[-40:], is_reported
                )
                sites[site].append((found, np.flatnonzero(is_equal).tolist()))
    return {
        (site, index): found
        for site, matches in sites.items()
        if len({float(found.values) for found, _ in matches})
        <= (MAX_REPORTED_MATCHES if site.is_reported else MAX_INTERNAL_MATCHES)
        for found, indices in matches
        for index in indices
    }


def _compute_distances(values: Array, targets: Array) -> Array:
    """Return the distance from each of `values` to the nearest of `targets`, without a table of all pairs."""
    ordered = np.sort(targets)
    return np.asarray(np.abs(values - ordered[np.searchsorted((ordered[1:] + ordered[:-1]) / 2, values)]))
