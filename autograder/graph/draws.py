"""The `draws` input of a step: NumPy's samplers, but with the student's own random numbers as results."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autograder.graph.samples import LOCATION_SCALE_FAMILIES, Distribution, Sample, SampleFinder, Size

type SizeLike = int | Sequence[int | None] | None

MAX_COMBINATIONS = 256
SIMULATED_LENGTH = 1000
"""The length that None in a size has where there is no student."""


class _NoSample(Exception):
    """The run holds no sample for a call of `Draws`."""


class Draws:
    """Each method returns one of the run's samples. A form is evaluated once for each combination of them.

    A `size` of None gives one number. None inside a tuple, as in `(None, 2)`, stands for any length.
    """

    def __init__(self, source: SampleFinder | np.random.Generator, choices: Sequence[int] = ()) -> None:
        self._source = source
        self._choices = choices
        self._counts: list[int] = []
        self._samples: list[Sample] = []

    def uniform(self, low: float = 0.0, high: float = 1.0, size: SizeLike = None) -> Any:
        return self._draw_sample(Distribution("uniform", (low, high - low)), size)

    def normal(
        self, loc: float = 0.0, scale: float = 1.0, size: SizeLike = None, *, rtol: float = 0.0
    ) -> Any:
        """`rtol` is how far the student's standard deviation may be from `scale`, as when it is rounded."""
        return self._draw_sample(Distribution("normal", (loc, scale), rtol), size)

    def exponential(self, scale: float = 1.0, size: SizeLike = None) -> Any:
        return self._draw_sample(Distribution("exponential", (0.0, scale)), size)

    def integers(self, low: int, high: int, size: SizeLike = None) -> Any:
        """`high` is excluded."""
        return self._draw_sample(Distribution("integers", (low, high)), size)

    def sample(self, name: str, *parameters: float, size: SizeLike = None) -> Any:
        """Return draws of the method `name` of NumPy's `Generator`, which takes one or two `parameters`."""
        if name in LOCATION_SCALE_FAMILIES or not hasattr(np.random.Generator, name):
            raise TypeError(f"`name` must be a NumPy distribution without its own method here, got {name!r}")
        return self._draw_sample(Distribution(name, parameters), size)

    def choice(self, values: Sequence[float], size: SizeLike = None) -> Any:
        """Return draws with replacement from `values`."""
        return self._draw_sample(Distribution("choice", tuple(values)), size)

    def subset(self, *columns: ArrayLike, count: int | None = None) -> NDArray[np.intp]:
        """Return the indices of `count` rows, or of any number, that the program took from a column."""
        vectors = [np.asarray(column, dtype=float) for column in columns]
        if isinstance(self._source, SampleFinder):
            return np.asarray(self._choose_sample(self._source.find_subsets(vectors, count)), dtype=np.intp)
        return self._source.permutation(len(vectors[0]))[: count or len(vectors[0]) // 2]

    def _draw_sample(self, distribution: Distribution, size: SizeLike) -> Any:
        shape: Size = () if size is None else tuple(size) if isinstance(size, Sequence) else (int(size),)
        if isinstance(self._source, SampleFinder):
            return self._choose_sample(self._source.find_samples(distribution, shape))[()]
        return distribution.simulate(self._source, tuple(length or SIMULATED_LENGTH for length in shape))[()]

    def _choose_sample(self, samples: list[Sample]) -> Any:
        # Two calls in one form are independent, so they cannot return the same sample.
        used = set(map(id, self._samples))
        unused = [sample for sample in samples if id(sample) not in used]
        position = len(self._counts)
        self._counts.append(len(unused))
        if not unused:
            raise _NoSample
        self._samples.append(unused[self._choices[position] if position < len(self._choices) else 0])
        return self._samples[-1].values.copy()


def enumerate_draws[T](
    evaluate: Callable[[Draws], T], source: SampleFinder | np.random.Generator
) -> Iterator[tuple[T, list[Sample]]]:
    """Yield the result of `evaluate`, with the samples that it used, for each combination of samples."""
    pending: list[tuple[int, ...]] = [()]
    for _ in range(MAX_COMBINATIONS):
        if not pending:
            return
        # Samples that belong together have similar indices, so those combinations come first.
        choices = min(
            pending, key=lambda indices: (max(indices, default=0) - min(indices, default=0), indices)
        )
        pending.remove(choices)
        draws = Draws(source, choices)
        with contextlib.suppress(_NoSample):
            yield evaluate(draws), draws._samples
        for position in range(len(choices), len(draws._counts)):
            prefix = (*choices, *[0] * (position - len(choices)))
            pending += [(*prefix, index) for index in range(1, draws._counts[position])]
