"""The `@step` decorator, which declares a step of the reference and its alternative forms."""

import functools
import inspect
from annotationlib import Format
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, cast

from autograder.trace.run import Array

type Function = Callable[..., Any]
type FormKind = Literal["correct", "mistake", "review", "unlisted"]
type Chooser = Callable[[Any], Hashable]
type Converter = Callable[[Array], Iterable[Array]]


@dataclass(frozen=True, eq=False)
class Form:
    """One way to compute a step."""

    kind: FormKind
    name: str | None
    """The reading or mistake, the reason for a review, or the description of an unlisted error."""
    function: Function
    accept: Function | None = None

    @functools.cached_property
    def function_parameters(self) -> tuple[str, ...]:
        return _get_required_parameters(self.function)

    @functools.cached_property
    def accept_parameters(self) -> tuple[str, ...]:
        """The parameters of `accept` after the first, which receives the candidates."""
        return _get_required_parameters(self.accept)[1:] if self.accept else ()

    @functools.cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.function_parameters, *self.accept_parameters]))


@dataclass(frozen=True, eq=False)
class Step[**P = ..., R = Any]:
    """A named value of the reference. Calling it calls the function of its default form."""

    name: str
    forms: list[Form]
    title: str = ""
    over: str | Mapping[str, str] | None = None
    convert: Converter | None = None
    rtol: float = 1e-6
    atol: float = 0.0
    otherwise: str | None = None
    choose: Chooser | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The input that a parameter receives, where its name differs from the parameter's."""

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        return cast(R, self.forms[0].function(*arguments, **keywords))

    @property
    def description(self) -> str:
        """The noun phrase that names the step in feedback."""
        return self.title or f"`{self.name}`"

    @property
    def loop_variable(self) -> str | None:
        return self.over if self.over is None or isinstance(self.over, str) else next(iter(self.over))

    @property
    def loop_parameter(self) -> str | None:
        """The name of the rubric parameter that lists the values of `loop_variable`."""
        if isinstance(self.over, str):
            return f"{self.over}s"
        return next(iter(self.over.values())) if self.over else None

    def reading[F: Function](
        self, name: str | None = None, *, accept: Function | None = None
    ) -> Callable[[F], F]:
        """Return a decorator that adds a correct form. It applies if `name` is None or in the rubric."""
        return self._make_decorator("correct", name, accept)

    def mistake[F: Function](self, name: str | None, *, accept: Function | None = None) -> Callable[[F], F]:
        """Return a decorator that adds the incorrect form `name`. With None it has no hint or credit."""
        return self._make_decorator("mistake", name, accept)

    def review[F: Function](self, reason: str, *, accept: Function | None = None) -> Callable[[F], F]:
        """Return a decorator that adds a form that a TA must judge. The student sees `reason`."""
        return self._make_decorator("review", reason, accept)

    def reuse(
        self,
        name: str,
        *,
        title: str = "",
        over: str | Mapping[str, str] | None = None,
        choose: Chooser | None = None,
        **aliases: str,
    ) -> Step:
        """Return a step `name` with the forms declared so far. `aliases` maps parameters to other inputs."""
        merged = {**self.aliases, **aliases}
        return replace(
            self,
            name=name,
            forms=[*self.forms],
            title=title or self.title,
            over=over,
            choose=choose,
            aliases=merged,
        )

    def _make_decorator[F: Function](
        self, kind: FormKind, name: str | None, accept: Function | None
    ) -> Callable[[F], F]:
        if callable(name):
            raise TypeError(f"a form of step `{self.name}` needs a name in parentheses, got {name!r}")

        def add_form(function: F) -> F:
            self.forms.append(Form(kind, name, function, accept))
            return function

        return add_form


def step[**P, R](
    name: str,
    *,
    title: str = "",
    reading: str | None = None,
    over: str | Mapping[str, str] | None = None,
    accept: Function | None = None,
    convert: Converter | None = None,
    rtol: float = 1e-6,
    atol: float = 0.0,
    otherwise: str | None = None,
    choose: Chooser | None = None,
) -> Callable[[Callable[P, R]], Step[P, R]]:
    """Return a decorator that makes a function the default form of the step `name`.

    The function's parameter names are its dependencies.

    Args:
        name: The name by which rubrics and other steps refer to the step.
        title: The noun phrase that names the step in feedback.
        reading: The name of the default form, if it is one of the rubric's readings.
        over: A loop variable. `"degree"` takes each entry of the rubric parameter `degrees`.
        accept: Takes a stack of recorded arrays, then dependencies, and returns which arrays are correct too.
        convert: Takes one recorded array, and yields the values that it may stand for.
        rtol: The tolerance of a match, relative to the largest expected entry.
        atol: The absolute tolerance of a match, which is added to it.
        otherwise: The mistake to report when the student's value matches no form.
        choose: Takes the step's value, and returns a choice that the program makes from it. The first hidden
            run prefers a random stream that changes the choice.
    """
    if not isinstance(name, str) or not name.isidentifier():
        raise TypeError(f'a step needs a name that is an identifier, as in @step("mean"), got {name!r}')
    if isinstance(over, Mapping) and len(over) != 1:
        raise ValueError(f"`over` of step `{name}` must have one variable, got {list(over)}")

    def make_step(function: Callable[P, R]) -> Step[P, R]:
        forms = [Form("correct", reading, function, accept)]
        return Step(name, forms, title, over, convert, rtol, atol, otherwise, choose)

    return make_step


def _get_required_parameters(function: Function) -> tuple[str, ...]:
    signature = inspect.signature(function, annotation_format=Format.STRING)
    return tuple(
        name
        for name, parameter in signature.parameters.items()
        if parameter.default is parameter.empty
        and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    )
