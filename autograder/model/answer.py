"""What reference functions take and return."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

type NamedValues = list[tuple[str | None, Any]]
"""Values, each with the name of the reading or mistake that gives it."""


@dataclass(frozen=True)
class Answer:
    """A reference function may return this instead of a bare value."""

    value: Any = None
    readings: Mapping[str, Any] = field(default_factory=dict)
    """Other correct values, by the name of the reading that gives them."""
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    """The values that known mistakes give, by name."""
    variants: Sequence[tuple[str | None, Any]] = ()
    """Further values under the name of a reading or of one of `mistakes`. None names the default answer."""

    @classmethod
    def from_variants(cls, named: Iterable[tuple[str | None, Any]], readings: Collection[str] = ()) -> Answer:
        """Return the answer for the (name, value) pairs `named`. A name not in `readings` is a mistake's."""
        mistakes: dict[str, Any] = {}
        variants: NamedValues = []
        for name, value in named:
            if name is None or name in readings or name in mistakes:
                variants.append((name, value))
            else:
                mistakes[name] = value
        return cls(mistakes=mistakes, variants=variants)

    def get_correct_values(self, readings: Collection[str]) -> NamedValues:
        """Return each value that is correct under the rubric's `readings`, with the name of its reading."""
        default: NamedValues = [] if self.value is None else [(None, self.value)]
        others = [*self.readings.items(), *self.variants]
        return default + [(name, value) for name, value in others if name is None or name in readings]

    def get_mistaken_values(self) -> NamedValues:
        """Return each value that a known mistake gives, with the name of the mistake."""
        return [*self.mistakes.items(), *((name, x) for name, x in self.variants if name in self.mistakes)]


class Memoizing:
    """Provides the documented `once` method of `Inputs` and `Case`."""

    def __init__(self) -> None:
        self._results: dict[Any, Any] = {}

    def once[T](self, function: Callable[..., T], *arguments: Any) -> T:
        """Return `function(self, *arguments)`, computed on the first call only."""
        if (function, arguments) not in self._results:
            self._results[function, arguments] = function(self, *arguments)
        result: T = self._results[function, arguments]
        return result


class Inputs(Memoizing):
    """The argument of reference functions. It is the same for every student."""

    def __init__(
        self, reference: ModuleType, parameters: Any, data: Mapping[str, Any], readings: frozenset[str]
    ) -> None:
        super().__init__()
        self.reference = reference
        self.parameters = parameters
        self.data = data
        self.readings = readings

    def get_answer(self, name: str) -> Answer:
        """Return the result of the reference function `name`, as an `Answer`."""
        result = self.once(getattr(self.reference, name))
        return result if isinstance(result, Answer) else Answer(result)

    def get_correct_values(self, name: str) -> NamedValues:
        """Return each accepted value of the reference function `name`, with the name of its reading."""
        return self.get_answer(name).get_correct_values(self.readings)
