"""Logs random draws at their source: NumPy's two APIs, SciPy and `random`. It never changes a result.

The draws of one sampler from one call stack form a stream, so a loop that draws one number at a time gives
one array. Logging stops at fixed limits, after which the samplers run at their normal speed.
"""

import functools
import math
import os
import random
import sys
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, MethodType
from typing import Any

import numpy as np

from autograder.guest.recorder.environment.import_hooks import patch_on_import
from autograder.guest.recorder.randomness import ReplacementMeta, replace_numpy_class
from autograder.guest.recorder.trace_writer import TraceWriter
from autograder.guest.records import DrawsRecord

type Describe = Callable[..., tuple[str, Any, Any]]
"""Maps a sampler's arguments to its family and two parameters."""

MAX_CALLS = 400_000
MAX_VALUES = 1_500_000
MAX_VALUES_PER_STREAM = 500_000
MAX_STREAMS = 500
MAX_STACK_DEPTH = 12
_LOCATION_SCALE_FAMILIES = frozenset({"uniform", "normal", "exponential"})
_SCALAR_TYPES = frozenset({float, int, np.float64, np.int64})


def _describe_fixed(family: str, first: float = 0.0, second: float = 1.0) -> Describe:
    return lambda *_, **__: (family, first, second)


def _describe_integers(low: Any, high: Any = None, *_: Any, endpoint: bool = False, **__: Any) -> Any:
    return ("integers", 0, low + endpoint) if high is None else ("integers", low, high + endpoint)


def _describe_by_name(family: str) -> Describe:
    def describe_call(*arguments: Any, size: Any = None, **keywords: Any) -> tuple[str, Any, Any]:
        first, second, *_ = *arguments, *keywords.values(), None, None
        return family, first, second

    return describe_call


_OTHER_METHODS = ("bit_generator", "bytes", "permutation", "permuted", "shuffle", "spawn")
_NUMPY_SAMPLERS: dict[str, Describe] = {
    **{
        name: _describe_by_name(name)
        for name in vars(np.random.Generator)
        if not name.startswith(("_", "multi")) and name not in _OTHER_METHODS
    },
    **dict.fromkeys(("random", "rand", "random_sample"), _describe_fixed("uniform")),
    **dict.fromkeys(("randn", "standard_normal"), _describe_fixed("normal")),
    **dict.fromkeys(("randint", "integers"), _describe_integers),
    "standard_exponential": _describe_fixed("exponential"),
    "uniform": lambda low=0.0, high=1.0, size=None: ("uniform", low, high - low),
    "normal": lambda loc=0.0, scale=1.0, size=None: ("normal", loc, scale),
    "exponential": lambda scale=1.0, size=None: ("exponential", 0.0, scale),
    "choice": _describe_fixed("choice"),
}
_STANDARD_SAMPLERS: dict[str, Describe] = {
    **dict.fromkeys(("gauss", "normalvariate"), lambda mu=0.0, sigma=1.0: ("normal", mu, sigma)),
    **dict.fromkeys(("choice", "choices"), _describe_fixed("choice")),
    "random": _describe_fixed("uniform"),
    "uniform": lambda a, b: ("uniform", a, b - a),
    "expovariate": lambda lambd=1.0: ("exponential", 0.0, 1 / lambd),
    "randint": lambda a, b: ("integers", a, b + 1),
    "randrange": lambda start, stop=None: _describe_integers(start, stop),
    "binomialvariate": lambda n=1, p=0.5: ("binomial", n, p),
}
# SciPy's `_rvs` returns standard variates, to which `rvs` applies the location and scale.
_SCIPY_SAMPLERS: dict[str, Describe] = {
    "norm": _describe_fixed("normal"),
    "uniform": _describe_fixed("uniform"),
    "expon": _describe_fixed("exponential"),
    "randint": lambda low, high, **_: ("integers", low, high),
    "binom": lambda n, p, **_: ("binomial", n, p),
}


@dataclass(slots=True)
class _Stream:
    family: str
    shape: tuple[int, ...]
    file: str
    line: int
    first: float
    second: float
    values: array[float] = field(default_factory=lambda: array("d"))


class DrawRecorder:
    def __init__(self, writer: TraceWriter) -> None:
        self._writer = writer
        self._is_suspended = False
        self._call_count = self._value_count = 0
        self._streams: dict[tuple[Any, ...], _Stream] = {}
        """By family, shape and the student's lines on the stack."""
        self._streams_by_offsets: dict[tuple[Any, ...], _Stream | None] = {}
        """The same streams by bytecode offsets, which are much faster to read than line numbers."""
        self._code_objects: list[CodeType] = []
        """References that keep the ids in those keys from being reused."""
        self._originals: list[tuple[Any, str, Any]] = []

    def install(self) -> None:
        """Wrap the samplers. Call this after `install_random_streams`, which replaces `RandomState`."""
        self._wrap_functions(random, random.Random, random._inst, _STANDARD_SAMPLERS)
        self._wrap_functions(np.random, np.random.RandomState, np.random.mtrand._rand, _NUMPY_SAMPLERS)
        self._wrap_generator()
        patch_on_import({"scipy.stats": self._wrap_scipy})
        os.register_at_fork(after_in_child=self._discard_streams)

    def write_streams(self) -> None:
        """Write the draws that have been logged since the last call."""
        for stream in list(self._streams.values()):
            if stream.values:
                distribution = stream.family, stream.first, stream.second
                self._writer.write_record(
                    DrawsRecord(
                        stream.file, stream.line, *distribution, stream.shape, stream.values.tobytes()
                    )
                )
        self._discard_streams()

    def _discard_streams(self) -> None:
        self._streams, self._streams_by_offsets = {}, {}

    def _replace(self, owner: Any, name: str, value: Any) -> None:
        self._originals.append((owner, name, getattr(owner, name)))
        setattr(owner, name, value)

    def _wrap_methods(self, cls: type, samplers: dict[str, Describe]) -> None:
        for name, describe in samplers.items():
            if hasattr(cls, name):
                self._replace(cls, name, self._wrap(getattr(cls, name), describe))

    def _wrap_functions(self, module: Any, cls: type, instance: Any, samplers: dict[str, Describe]) -> None:
        """Wrap the methods of `cls`, and the functions of `module` that are bound methods of `instance`."""
        self._wrap_methods(cls, samplers)
        for name in samplers:
            if hasattr(cls, name):
                self._replace(module, name, MethodType(getattr(cls, name), instance))

    def _wrap_generator(self) -> None:
        original_factory = np.random.default_rng

        class Generator(np.random.Generator, metaclass=ReplacementMeta):
            __slots__ = ()

        @functools.wraps(original_factory)
        def default_rng(seed: Any = None) -> np.random.Generator:
            generator = original_factory(seed)
            return generator if generator is seed else Generator(generator.bit_generator)

        self._wrap_methods(Generator, _NUMPY_SAMPLERS)
        replace_numpy_class(Generator)
        vars(np.random)["default_rng"] = default_rng

    def _wrap_scipy(self, stats: Any) -> None:
        for name, describe in _SCIPY_SAMPLERS.items():
            self._wrap_methods(type(getattr(stats, name)), {"_rvs": describe})

    def _wrap(self, sampler: Callable[..., Any], describe: Describe) -> Callable[..., Any]:
        @functools.wraps(sampler)
        def sample(generator: Any, /, *arguments: Any, **keywords: Any) -> Any:
            if self._is_suspended:
                return sampler(generator, *arguments, **keywords)
            # A sampler may call another, as `random.uniform` calls `random.random`.
            self._is_suspended = True
            try:
                result = sampler(generator, *arguments, **keywords)
                try:  # noqa: SIM105 (`contextlib.suppress` would double the cost of a draw)
                    self._log_call(result, *describe(*arguments, **keywords))
                except ArithmeticError, TypeError, ValueError:
                    pass
                return result
            finally:
                self._call_count += 1
                self._is_suspended = self._call_count >= MAX_CALLS
                while self._is_suspended and self._originals:
                    setattr(*self._originals.pop())

        return sample

    def _log_call(self, result: Any, family: str, first: Any, second: Any) -> None:
        is_scalar = type(result) in _SCALAR_TYPES
        if not is_scalar:
            if type(result) is list and set(map(type, result)) <= _SCALAR_TYPES:
                result = np.array(result)
            if type(result) is not np.ndarray or result.dtype.kind not in "iuf":
                return
        size = 1 if is_scalar else result.size
        if not 0 < size <= MAX_VALUES - self._value_count:
            return
        first_parameter, second_parameter = _to_parameter(first), _to_parameter(second)
        stream = self._get_stream(
            family, () if is_scalar else result.shape, first_parameter, second_parameter
        )
        if stream is None or len(stream.values) + size > MAX_VALUES_PER_STREAM:
            return
        location, scale = (first, second) if family in _LOCATION_SCALE_FAMILIES else (0, 1)
        if is_scalar and scale:
            stream.values.append((float(result) - float(location)) / float(scale))
        elif not is_scalar:
            with np.errstate(all="ignore"):
                standardized = (result.astype(float) - np.asarray(location)) / np.asarray(scale)
            stream.values.frombytes(standardized.astype(float).tobytes())
        self._value_count += size
        if stream.first != first_parameter:
            stream.first = math.nan
        if stream.second != second_parameter:
            stream.second = math.nan

    def _get_stream(self, family: str, shape: tuple[int, ...], first: float, second: float) -> _Stream | None:
        """Return the stream of the current call stack, or None without student code or capacity."""
        files, frames = self._writer.student_files, []
        frame: Any = sys._getframe(3)
        for _ in range(MAX_STACK_DEPTH):
            if frame.f_code.co_filename in files:
                frames.append(frame)
            if (frame := frame.f_back) is None:
                break
        key = (family, shape, *[(id(f.f_code), f.f_lasti) for f in frames])
        if key not in self._streams_by_offsets:
            lines = [(files[f.f_code.co_filename], f.f_lineno or 0) for f in frames]
            stream = self._streams.get((family, shape, *lines))
            if stream is None and lines and len(self._streams) < MAX_STREAMS:
                stream = _Stream(family, shape, *lines[0], first, second)
                self._streams[family, shape, *lines] = stream
            self._streams_by_offsets[key] = stream
            self._code_objects += [f.f_code for f in frames]
        return self._streams_by_offsets[key]


def _to_parameter(value: Any) -> float:
    """Return `value` as a float, or NaN if it is an array of several values."""
    if type(value) in _SCALAR_TYPES or (isinstance(value, (np.ndarray, np.generic)) and value.size == 1):
        return float(value if type(value) in _SCALAR_TYPES else value.item())
    return math.nan
