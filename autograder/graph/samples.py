"""Finds the samples of a given distribution in a run: in the log of draws, or among the recorded arrays."""

import functools
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander

from autograder.graph.records import RecordIndex, Shape, ValueSource
from autograder.trace.draws import DrawStream
from autograder.trace.run import Array, has_fraction

type Size = tuple[int | None, ...]
"""A shape in which None stands for any length."""

LOCATION_SCALE_FAMILIES = ("uniform", "normal", "exponential")
MAX_SAMPLES = 96
MAX_CHUNKS = 32
"""The number of samples that are taken from one stream that holds many."""
MAX_CACHED_SUBSETS = 8
MAX_EXPERIMENTS = 4
MIN_TESTABLE_SIZE = 30
MAX_Z_SCORE = 4.3
"""Of each of the five goodness-of-fit statistics. Together they reject one true sample in about 10,000."""
REFERENCE_SAMPLE_SIZE = 100_000


class Distribution(NamedTuple):
    family: str
    parameters: tuple[float, ...]
    """Location and scale for `LOCATION_SCALE_FAMILIES`, and NumPy's parameters for the others."""
    rtol: float = 0.0
    """How far the student's scale may be from the one in `parameters`."""

    def simulate(self, rng: np.random.Generator, shape: Shape) -> Array:
        if self.family == "choice":
            return np.asarray(rng.choice(self.parameters, shape))
        if self.family not in LOCATION_SCALE_FAMILIES:
            return np.asarray(getattr(rng, self.family)(*self.parameters, size=shape))
        return np.asarray(self.parameters[0] + self.parameters[1] * getattr(rng, self.family)(size=shape))

    def has_parameters(self, location: float, scale: float) -> bool:
        """Return True if `location` and `scale` are those of this distribution."""
        expected_location, expected_scale = self.parameters
        is_centred = abs(location - expected_location) <= 1e-9 * expected_scale
        return is_centred and abs(scale - expected_scale) <= max(self.rtol, 1e-9) * expected_scale


class Sample(NamedTuple):
    values: Array
    source: ValueSource
    is_observed: bool
    """Whether the program held these very values. Otherwise they are its draws, rescaled."""
    is_logged: bool = True
    """Whether they derive from logged draws. Otherwise they only pass a goodness-of-fit test."""
    has_fixed_size: bool = True
    """Whether the form asked for exactly this many values."""


class _Arrangement(NamedTuple):
    """Logged values in a requested shape, and the streams that they come from."""

    values: Array
    streams: Sequence[DrawStream]
    is_guess: bool = False
    """Whether the values are a part of a stream whose boundaries the requested size does not fix."""


class SampleFinder:
    def __init__(self, records: RecordIndex) -> None:
        self._records = records
        self._samples: dict[tuple[Distribution, Size], list[Sample]] = {}
        self._subsets: dict[tuple[bytes | int | None, ...], list[Sample]] = {}
        self._arrangements: dict[tuple[str, Size], list[_Arrangement]] = {}

    def find_samples(self, distribution: Distribution, size: Size) -> list[Sample]:
        """Return the run's possible samples of `distribution` with shape `size`, the likeliest first."""
        if (distribution, size) not in self._samples:
            logged = list(self._find_logged(distribution, size))
            recorded = limit_to_ends(list(self._find_recorded(distribution, size, logged)), MAX_SAMPLES // 4)
            samples = sorted(
                logged + recorded, key=lambda sample: (not sample.is_logged, not sample.is_observed)
            )
            self._samples[distribution, size] = [s._replace(has_fixed_size=None not in size) for s in samples]
        return self._samples[distribution, size]

    def find_subsets(self, columns: Sequence[Array], count: int | None) -> list[Sample]:
        """Return the row indices of each recorded vector that is a proper subset of one of `columns`."""
        key = count, *(column.tobytes() for column in columns)
        if key not in self._subsets:
            # Each rejected hypothesis adds its own columns, so only the latest ones are kept.
            self._subsets = dict([*self._subsets.items()][-MAX_CACHED_SUBSETS:])
            self._subsets[key] = self._search_subsets(columns, count)
        return self._subsets[key]

    def _search_subsets(self, columns: Sequence[Array], count: int | None) -> list[Sample]:
        subsets: dict[bytes, Sample] = {}
        for column in columns:
            order = column.argsort()
            ordered, tolerance = column[order], 1e-12 * np.abs(column).max()
            for length in [count] if count else self._records.get_vector_lengths():
                if not count and not MIN_TESTABLE_SIZE <= length < len(column):
                    continue
                stack = self._records.get_stack((length,))
                for index in np.flatnonzero(
                    _locate_values(ordered, stack.values[:, -1], tolerance) >= 0
                ).tolist():
                    positions = _locate_values(ordered, stack.values[index], tolerance)
                    if positions.min() >= 0 and len(np.unique(positions)) == length:
                        sample = Sample(
                            order[positions], self._records.get_source(stack.records[index]), bool(count)
                        )
                        subsets.setdefault(np.sort(sample.values).tobytes(), sample)
        return limit_to_ends(list(subsets.values()), MAX_CHUNKS)

    def _get_arrangements(self, family: str, size: Size) -> list[_Arrangement]:
        if (family, size) not in self._arrangements:
            streams = [
                stream
                for stream in self._records.run.draws
                if stream.family == family and np.isfinite(stream.values).all()
            ]
            arrangements = list(_arrange_streams(streams, size))
            whole = limit_to_ends([sample for sample in arrangements if not sample.is_guess], MAX_SAMPLES)
            parts = [sample for sample in arrangements if sample.is_guess]
            self._arrangements[family, size] = whole + parts[: max(MAX_SAMPLES - len(whole), MAX_CHUNKS)]
        return self._arrangements[family, size]

    def _find_logged(self, distribution: Distribution, size: Size) -> Iterator[Sample]:
        for values, streams, _ in self._get_arrangements(distribution.family, size):
            source = ValueSource(streams[0].file, streams[0].line)
            parameters = {stream.parameters for stream in streams}
            if distribution.family == "choice":
                if np.isin(values, distribution.parameters).all():
                    yield Sample(values, source, True)
            elif distribution.family not in LOCATION_SCALE_FAMILIES:
                if all(
                    arguments[: len(distribution.parameters)] == distribution.parameters
                    for arguments in parameters
                ):
                    yield Sample(values if has_fraction(values) else values.astype(int), source, True)
            else:
                location, scale = distribution.parameters
                own_scale = streams[0].parameters[1]
                scale = own_scale if distribution.has_parameters(location, own_scale) else scale
                # A location that differs between draws is a value that the sample is added to.
                is_observed = all(
                    distribution.has_parameters(location if math.isnan(first) else first, second)
                    for first, second in parameters
                )
                yield Sample(location + scale * values, source, is_observed)

    def _find_recorded(
        self, distribution: Distribution, size: Size, logged: list[Sample]
    ) -> Iterator[Sample]:
        """Yield the recorded arrays that are shuffled or rescaled draws, or come from another sampler."""
        if size.count(None) > 1:
            return
        lengths = self._records.get_vector_lengths() if None in size else [None]
        for length in lengths:
            shape = tuple(length or 0 if dimension is None else dimension for dimension in size)
            if math.prod(shape) < MIN_TESTABLE_SIZE:
                continue
            stack = self._records.get_stack(tuple(dimension for dimension in shape if dimension > 1))
            known = np.array([stream.values.ravel()[:3] for stream in logged if stream.values.shape == shape])
            flat_values = stack.values.reshape(-1, math.prod(shape))
            for index in _select_plausible(flat_values, distribution):
                values = flat_values[index]
                is_logged = (
                    len(known) and (np.abs(known - values[:3]) <= 1e-9 * np.abs(values[:3])).all(1).any()
                )
                if is_logged or not is_uncorrelated(values):
                    continue
                origin = self._find_affine_origin(values)
                if origin is None or distribution.family not in LOCATION_SCALE_FAMILIES:
                    is_valid = passes_goodness_of_fit(values, distribution)
                else:
                    is_valid = origin[0] == distribution.family and distribution.has_parameters(*origin[1:])
                if is_valid:
                    source = self._records.get_source(stack.records[index])
                    yield Sample(values.reshape(shape), source, True, origin is not None)

    def _find_affine_origin(self, values: Array) -> tuple[str, float, float] | None:
        """Return the family, location and scale of the logged draws of which `values` are a permutation."""
        ordered = np.sort(values)
        for family in LOCATION_SCALE_FAMILIES:
            for arrangement in self._get_arrangements(family, (len(values),)):
                scale = (ordered[-1] - ordered[0]) / np.ptp(arrangement.values)
                location = ordered[0] - scale * arrangement.values.min()
                if abs(location + scale * arrangement.values.mean() - ordered.mean()) <= 1e-10 * scale:
                    return family, float(location), float(scale)
        return None


def limit_to_ends[T](items: list[T], max_count: int) -> list[T]:
    """Return the first and last `items`, since an experiment may precede or follow the assigned work."""
    return items if len(items) <= max_count else items[: max_count // 2] + items[-(max_count // 2) :]


def passes_goodness_of_fit(values: Array, distribution: Distribution) -> bool:
    """Return True if `values` pass Neyman's smooth test of order 4, and lie in the distribution's support."""
    reference, is_continuous, means, deviations = _get_reference_statistics(distribution)
    ordered = np.sort(values)
    if is_continuous:
        margin = 1e-3 * (reference[-1] - reference[0]) if distribution.family == "uniform" else np.inf
        is_supported = reference[0] - margin <= ordered[0] and ordered[-1] <= reference[-1] + margin
    else:
        is_supported = np.isin(values, reference).mean() > 0.99
    if not is_supported:
        return False
    scores = np.abs(_compute_rank_moments(ordered, reference).mean(axis=0) - means) * len(values) ** 0.5
    return bool((scores <= MAX_Z_SCORE * deviations + 1e-9).all())


def is_uncorrelated(values: Array) -> bool:
    """Return True if successive `values` have no significant correlation, as sorted or smooth ones have."""
    centred = values - values.mean()
    return bool(abs(centred[1:] @ centred[:-1]) < MAX_Z_SCORE * (centred @ centred) / len(values) ** 0.5)


@functools.lru_cache(32)
def _get_reference_statistics(distribution: Distribution) -> tuple[Array, bool, Array, Array]:
    """Return a sorted sample, whether it is continuous, and the mean and deviation of its rank moments."""
    reference = np.sort(distribution.simulate(np.random.default_rng(0), (REFERENCE_SAMPLE_SIZE,)))
    moments = _compute_rank_moments(reference, reference)
    is_continuous = has_fraction(reference) and distribution.family != "choice"
    return reference, is_continuous, moments.mean(axis=0), moments.std(axis=0)


def _compute_rank_moments(values: Array, reference: Array) -> Array:
    ranks = (reference.searchsorted(values) + reference.searchsorted(values, "right")) / len(reference) - 1
    return np.asarray(legvander(ranks, 4)[:, 1:])


def _select_plausible(stack: Array, distribution: Distribution) -> list[int]:
    """Return the indices of the rows of `stack` whose mean and spread are near the distribution's."""
    if not len(stack):
        return []
    reference = _get_reference_statistics(distribution)[0][::50]
    with np.errstate(all="ignore"):
        is_centred = np.abs(stack.mean(axis=1) - reference.mean()) < reference.std()
        has_spread = np.abs(stack.std(axis=1) / reference.std() - 1) < 0.6
    return limit_to_ends(np.flatnonzero(is_centred & has_spread).tolist(), MAX_SAMPLES)


def _locate_values(ordered: Array, values: Array, tolerance: float) -> np.ndarray:
    """Return the index of each of `values` in `ordered`, or -1 where it is absent."""
    positions = ordered.searchsorted(values - tolerance).clip(max=len(ordered) - 1)
    return np.where(np.abs(ordered[positions] - values) <= tolerance, positions, -1)


def _arrange_streams(streams: list[DrawStream], size: Size) -> Iterator[_Arrangement]:
    """Yield each way in which one stream, or a few adjacent ones, fill the shape `size`."""
    for stream in streams:
        for values in _reshape_calls(stream.values, size):
            yield _Arrangement(values, [stream], None in size and values.size < stream.values.size)
    width = size[-1] if len(size) == 2 else None
    for start in range(len(streams) - width + 1) if width and width > 1 else ():
        # One line for each column, as in `x1 = uniform()` and `x2 = uniform()`.
        group = streams[start : start + (width or 0)]
        if len({stream.values.shape for stream in group}) == 1:
            table = np.column_stack([stream.values.ravel() for stream in group])
            for values in _reshape_calls(table, size):
                yield _Arrangement(values, group, None in size and values.size < table.size)
    for pair in pairwise(streams) if len(size) == 1 else ():
        # One sample that is drawn in two parts.
        if sum(stream.values.size for stream in pair) == size[0]:
            yield _Arrangement(np.concatenate([stream.values.ravel() for stream in pair]), pair)


def _reshape_calls(calls: Array, size: Size) -> Iterator[Array]:
    """Yield the values of one stream in the shape `size`: whole, transposed, or in equal chunks."""
    fixed_size = math.prod(length for length in size if length is not None)
    # One number is a sample only if it is drawn alone, and not by a loop that fills an array.
    if calls.size % fixed_size or (not size and calls.size >= MIN_TESTABLE_SIZE):
        return
    shape = tuple(-1 if length is None else length for length in size)
    # Each call is a sample of its own if it has several rows, as in a loop over seeds.
    is_repeated = len(calls) > 1 and calls[0].size >= MIN_TESTABLE_SIZE and not calls[0].size % fixed_size
    if None in size:
        blocks = [calls, *(limit_to_ends(list(calls), MAX_CHUNKS) if is_repeated else [])]
        # One line may serve several experiments of equal size, as in a loop over settings.
        counts = [n for n in range(2, MAX_EXPERIMENTS + 1) if not len(calls) % n and not is_repeated]
        blocks += [block for count in counts for block in np.split(calls, count)]
        blocks = [
            block for block in blocks if block.size >= MIN_TESTABLE_SIZE and not block.size % fixed_size
        ]
    else:
        blocks = limit_to_ends(list(calls.reshape(-1, fixed_size)[: 100 * MAX_CHUNKS]), 2 * MAX_CHUNKS)
    yield from (block.reshape(shape) for block in blocks)
    matrix = calls.squeeze()
    if (
        matrix.ndim == 2
        and len(size) == 2
        and all(a in (None, b) for a, b in zip(size, matrix.T.shape, strict=True))
    ):
        yield matrix.T
    elif matrix.ndim == 2 and size == matrix.shape[:1]:
        yield from matrix.T[:MAX_CHUNKS]
