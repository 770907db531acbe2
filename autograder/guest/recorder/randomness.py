"""Makes unseeded generators reproducible and, in hidden runs, maps every explicit seed to another stream."""

import functools
import os
import random
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import bit_generator

from autograder.guest.recorder.trace_writer import TraceWriter
from autograder.guest.seeds import hash_seed

_CLOCK_TICKS_PER_SECOND = (1, 10**3, 10**6, 10**9)
_CLOCK_TOLERANCE_SECONDS = 2
_SEED_SEQUENCE_POOL_WORDS = 4


def install_random_streams(writer: TraceWriter, entropy: int, salt: int | None) -> None:
    """Patch `random` and `numpy.random`, and write to `writer` when the program gives a seed.

    Generators without a seed, or seeded from the clock, derive their streams from `entropy`. Explicit seeds
    are hashed with `salt`, or left unchanged if it is None.
    """
    mapper = _SeedMapper(writer, entropy, salt)
    np.random.seed(mapper.source.getrandbits(32))
    random.seed(mapper.source.getrandbits(32))
    _patch_standard_library(mapper)
    _patch_legacy_numpy(mapper)
    _patch_seed_sequence(mapper)
    _patch_philox(mapper)
    os.register_at_fork(before=mapper.count_fork, after_in_child=mapper.reseed_child)


class _SeedMapper:
    """Chooses the seed that a generator really gets."""

    def __init__(self, writer: TraceWriter, entropy: int, salt: int | None) -> None:
        self.writer = writer
        self.source = random.Random(entropy)
        self.salt = salt
        self._start_time = time.time()
        self._clock_seeds: dict[int, tuple[object, int]] = {}
        self._fork_count = 0

    def count_fork(self) -> None:
        self._fork_count += 1

    def reseed_child(self) -> None:
        """Give a forked process unseeded streams that differ from those of its parent and siblings."""
        self.source.seed(f"{self.source.getrandbits(128)} {self._fork_count}")
        # The standard library has just reseeded its global generator from the operating system.
        random.seed()

    def generate_seed(self, seed: Any) -> int | None:
        """Return a reproducible replacement if `seed` is None or the current time; otherwise return None."""
        if seed is None:
            return self.source.getrandbits(32)
        if not self._is_clock_value(seed):
            return None
        # Keyed by identity: whether two calls of the clock return equal values differs from run to run.
        if id(seed) not in self._clock_seeds:
            self._clock_seeds[id(seed)] = seed, self.source.getrandbits(32)
        return self._clock_seeds[id(seed)][1]

    def apply_seed(
        self, set_seed: Callable[[Any], object], seed: Any, canonicalize: Callable[[Any], object]
    ) -> None:
        """Call `set_seed` with `seed` or its replacement. An invalid `seed` raises the library's error.

        `canonicalize` maps seeds that give equal streams to equal values.
        """
        if (generated := self.generate_seed(seed)) is not None:
            set_seed(generated)
            return
        set_seed(seed)
        self.writer.write_seeded()
        if self.salt is not None:
            set_seed(hash_seed(self.salt, canonicalize(seed)))

    def _is_clock_value(self, seed: Any) -> bool:
        if not issubclass(type(seed), (int, float, np.integer)):
            return False
        earliest = self._start_time - _CLOCK_TOLERANCE_SECONDS
        latest = time.time() + _CLOCK_TOLERANCE_SECONDS
        return any(earliest * ticks <= seed <= latest * ticks for ticks in _CLOCK_TICKS_PER_SECOND)


def _canonicalize_standard_seed(seed: Any) -> object:
    if isinstance(seed, int):
        return abs(int(seed))
    if isinstance(seed, float):
        return hash(seed) % 2**sys.hash_info.width
    return seed.encode() if isinstance(seed, str) else bytes(seed) if isinstance(seed, bytearray) else seed


def _canonicalize_numpy_seed(seed: Any) -> object:
    # NumPy reads an array of one element, but not a list of one element, as an integer.
    return np.asarray(seed.squeeze() if hasattr(seed, "squeeze") else seed, dtype=np.int64).tolist()


def _patch_standard_library(mapper: _SeedMapper) -> None:
    original_seed = random.Random.seed

    @functools.wraps(original_seed)
    def set_seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        mapper.apply_seed(lambda seed: original_seed(self, seed, version), a, _canonicalize_standard_seed)

    random.Random.seed = set_seed  # type: ignore[method-assign]
    random.seed = random._inst.seed


class ReplacementMeta(type):
    """The metaclass of a subclass that replaces an immutable NumPy class under that class's name."""

    def __instancecheck__(cls, instance: object) -> bool:
        return issubclass(type(instance), cls)

    def __subclasscheck__(cls, subclass: type) -> bool:
        base = cls.__mro__[1]
        # A program's subclass of the replacement is checked normally.
        return (
            super().__subclasscheck__(subclass)
            if type(base) is ReplacementMeta
            else issubclass(subclass, base)
        )


def replace_numpy_class(cls: type) -> None:
    """Publish `cls` in `numpy.random`, where `pickle` then finds it."""
    cls.__module__, cls.__qualname__ = "numpy.random", cls.__name__
    setattr(np.random, cls.__name__, cls)


def _patch_legacy_numpy(mapper: _SeedMapper) -> None:
    original_seed = np.random.seed

    class RandomState(np.random.RandomState, metaclass=ReplacementMeta):
        def __init__(self, seed: Any = None) -> None:
            if isinstance(seed, np.random.BitGenerator):
                super().__init__(seed)
            elif (generated := mapper.generate_seed(seed)) is not None:
                super().__init__(generated)
            else:
                super().__init__(seed)
                mapper.apply_seed(super().seed, seed, _canonicalize_numpy_seed)

        def seed(self, seed: Any = None) -> None:
            mapper.apply_seed(super().seed, seed, _canonicalize_numpy_seed)

    @functools.wraps(original_seed)
    def set_global_seed(seed: Any = None) -> None:
        mapper.apply_seed(original_seed, seed, _canonicalize_numpy_seed)

    replace_numpy_class(RandomState)
    vars(np.random)["seed"] = set_global_seed


class _CoercionState(threading.local):
    is_nested = False
    expects_spawn_key = False
    uses_clock = False


def _patch_seed_sequence(mapper: _SeedMapper) -> None:
    """Patch the two functions through which `SeedSequence`, and so every bit generator, gets its entropy.

    `SeedSequence` coerces its entropy and then its spawn key, and the coercion calls itself on elements.
    """
    module: Any = bit_generator
    original_coerce = module._coerce_to_uint32_array
    generated_entropy: set[int] = set()
    state = _CoercionState()

    def generate_entropy(bit_count: int) -> int:
        entropy = mapper.source.getrandbits(bit_count)
        generated_entropy.add(entropy)
        return entropy

    def coerce_element(seed: Any) -> Any:
        generated = mapper.generate_seed(seed) if isinstance(seed, (int, np.integer)) else None
        state.uses_clock |= generated is not None
        return original_coerce(seed if generated is None else generated)

    def coerce_seed(seed: Any) -> Any:
        if state.is_nested:
            return coerce_element(seed)
        is_spawn_key, state.expects_spawn_key = state.expects_spawn_key, False
        state.is_nested, state.uses_clock = True, False
        try:
            words = coerce_element(seed)
        finally:
            state.is_nested = False
        state.expects_spawn_key = not is_spawn_key
        if is_spawn_key or state.uses_clock:
            return words
        if type(seed) is not int or seed not in generated_entropy:
            mapper.writer.write_seeded()
        if mapper.salt is None:
            return words
        # Entropy that fits the pool is padded with zeros, so 5, [5] and [5, 0] give one stream.
        fits_pool = len(words) <= _SEED_SEQUENCE_POOL_WORDS
        canonical_seed = (
            int.from_bytes(words.astype("<u4").tobytes(), "little") if fits_pool else words.tolist()
        )
        return original_coerce(hash_seed(mapper.salt, canonical_seed))

    module.randbits = generate_entropy
    module._coerce_to_uint32_array = coerce_seed


def _patch_philox(mapper: _SeedMapper) -> None:
    """Map the `key` of `Philox`, which does not pass through `SeedSequence`."""

    class Philox(np.random.Philox, metaclass=ReplacementMeta):  # type: ignore[metaclass]
        def __init__(self, seed: Any = None, counter: Any = None, key: Any = None) -> None:
            initialize = functools.partial(super().__init__, seed, counter)
            if key is None:
                initialize()
            else:
                mapper.apply_seed(initialize, key, lambda _: self.state["state"]["key"].tolist())

    replace_numpy_class(Philox)
