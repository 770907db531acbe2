"""Counts with a Poisson likelihood, and a Gamma belief about their rate."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Gamma(NamedTuple):
    shape: float
    rate: float

    def add_counts(self, counts: Sequence[int]) -> Gamma:
        """Return the posterior, given `counts` with one entry for each period."""
        return Gamma(self.shape + sum(counts), self.rate + len(counts))

    def estimate_mean(self, periods: float = 1) -> float:
        """Return the Bayesian estimate of the count in `periods`."""
        return periods * self.shape / self.rate

    def estimate_mode(self, periods: float = 1) -> float:
        """Return the MAP estimate of the rate, times `periods`."""
        return periods * max(self.shape - 1, 0) / self.rate

    def predict_count(self, periods: float = 1) -> int:
        """Return the most probable count in `periods`, whose distribution is negative binomial."""
        return math.floor(self.estimate_mode(periods) + 1e-12)
