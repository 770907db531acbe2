"""Parses a number, a vector or a matrix from text, with the rounding error that its digits imply."""

import ast
import math
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from simpleeval import InvalidExpression, SimpleEval

from autograder.written.layout import OVERLINE

MAX_EXPRESSION_LENGTH = 200
MAX_NESTING = 12

_NUMBER = re.compile(rf"(\d+\.\d*?)((?:\d{OVERLINE})+)|(\d+\.?\d*|\.\d+)(?:[eE]([-+]?\d{{1,3}}))?", re.ASCII)
_TRANSPOSE = re.compile(r"(\^\{?[Tt⊤⊺\u2032]\}?|\.T|['\u2032ᵀ])$")  # noqa: RUF001
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,  # On floats, so a tower of powers overflows at once.
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class UnreadableAnswerError(ValueError):
    """An answer cannot be parsed. The message completes the sentence "The answer ..."."""


@dataclass(frozen=True)
class ParsedValue:
    numbers: NDArray[np.float64]
    rounding_error: NDArray[np.float64]
    is_integer: bool = False
    is_matrix: bool = False
    """Written as one block, so its vectors may be its rows or its columns."""

    def transpose(self) -> ParsedValue:
        return replace(self, numbers=self.numbers.T, rounding_error=self.rounding_error.T)

    def is_diagonal(self) -> bool:
        return bool(np.count_nonzero(self.numbers) == np.count_nonzero(self.numbers.diagonal()))

    def get_entry(self, index: int) -> ParsedValue:
        return ParsedValue(
            np.asarray(self.numbers[index]), np.asarray(self.rounding_error[index]), self.is_integer
        )

    def is_consistent_with(self, other: ParsedValue) -> bool:
        """Return True if this value and `other` could be roundings of the same numbers."""
        if self.numbers.shape != other.numbers.shape:
            return False
        tolerance = (self.rounding_error + other.rounding_error) * (1 - 1e-6) + 1e-12 * np.abs(self.numbers)
        return bool(np.all(np.abs(self.numbers - other.numbers) <= tolerance))


def stack_values(values: list[ParsedValue]) -> ParsedValue:
    """Return `values` as the rows of one value. Raises `UnreadableAnswerError` if their shapes differ."""
    if len({value.numbers.shape for value in values}) != 1:
        raise UnreadableAnswerError("has rows of different lengths")
    numbers, rounding_error = (
        np.array([v.numbers for v in values]),
        np.array([v.rounding_error for v in values]),
    )
    return ParsedValue(numbers, rounding_error, any(value.is_integer for value in values))


def iter_bracket_depths(text: str) -> Iterator[int]:
    """Yield the number of open brackets at each character of `text`. A bracket counts as outside."""
    depth = 0
    for character in text:
        depth -= character in ")]}"
        yield depth
        depth += character in "([{"


def split_outside_brackets(pattern: str, text: str) -> list[str]:
    """Split `text` at the matches of `pattern` that are outside all brackets."""
    depth = list(iter_bracket_depths(text))
    spans = [match.span() for match in re.finditer(pattern, text) if depth[match.start()] <= 0]
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def parse_value(text: str) -> ParsedValue:
    """Parse `text` as a finite scalar, vector or matrix, or raise `UnreadableAnswerError`."""
    if max(iter_bracket_depths(text), default=0) > MAX_NESTING:
        raise UnreadableAnswerError("is nested too deeply")
    with np.errstate(all="ignore"):
        value = _parse_array(text.strip())
    if not np.all(np.isfinite(value.numbers) & np.isfinite(value.rounding_error)):
        raise UnreadableAnswerError("is not a finite number")
    return value


def _parse_array(text: str) -> ParsedValue:
    # Spaces separate numbers only if no other separator occurs: "1 -2 3".
    for separator in (r"[;\n]", r",\s*|\t+", r"(?<=[\d)\]}]) +(?=[-+]?[\d.])"):
        parts = split_outside_brackets(separator, text)
        if len(parts) > 1:
            value = stack_values([_parse_array(part) for part in parts])
            return replace(value, is_matrix=value.numbers.ndim == 2 and not re.search(r"[\])]", text))
    return _parse_bracketed(text) or _parse_scalar(text)


def _parse_bracketed(text: str) -> ParsedValue | None:
    """Parse `text` as a bracketed list with an optional factor, transpose and divisor, or return None."""
    outside = [index for index, depth in enumerate(iter_bracket_depths(text)) if depth == 0]
    for start, end in pairwise(outside):
        inner = text[start + 1 : end]
        if text[start] not in "([{" or len(split_outside_brackets(r"[,;\t]|\d +-?\d", inner)) < 2:
            continue
        value = _parse_array(inner)
        value = replace(value, is_matrix=value.numbers.ndim == 2)
        factor = text[:start].strip().removeprefix("±").removesuffix("*").strip()
        after, slash, divisor = text[end + 1 :].partition("/")
        if _TRANSPOSE.match(after.strip()):
            value = value.transpose()
        elif after.strip():
            break
        if any(len(split_outside_brackets(r"(?<=.)[-+]", part.strip())) > 1 for part in (factor, divisor)):
            break
        if not factor and not slash:
            return value
        factor = factor + "1" if factor in ("", "-", "+") else factor
        scale = _parse_scalar(f"({factor})/{divisor}" if slash else factor)
        rounding_error = np.abs(scale.numbers) * value.rounding_error + scale.rounding_error * np.abs(
            value.numbers
        )
        return replace(value, numbers=scale.numbers * value.numbers, rounding_error=rounding_error)
    return None


def _parse_scalar(text: str) -> ParsedValue:
    if len(text) > MAX_EXPRESSION_LENGTH:
        raise UnreadableAnswerError(f"is longer than {MAX_EXPRESSION_LENGTH} characters")
    if re.search(r"\d ?\{|/ ?[\d.]+ ?[(√s]|\)/[\d.]+\(", text):
        raise UnreadableAnswerError("could mean two things")  # a mixed number or a product; 1/2√3
    names: dict[str, float] = {}
    rounding_errors: dict[str, float] = {}

    def bind_literal(number: re.Match[str]) -> str:
        name = f"n{len(names)}"
        names[name], rounding_errors[name] = _parse_literal(number)
        return f"({name})"

    if re.search(r"\d[\s.]+\d*\.\d|\d\s+\d|[)}][\d.]", text):
        raise UnreadableAnswerError("is not a number or a simple expression")
    source = re.sub(r"(?:np\.|math\.|\\)?sqrt", "√", text).translate(str.maketrans("[]{}", "()()"))
    if not re.fullmatch(rf"[-+*/^()√.\deE {OVERLINE}]+", source):
        raise UnreadableAnswerError("is not a number or a simple expression")
    source = _NUMBER.sub(bind_literal, source).replace(" ", "").replace("^", "**")
    source = re.sub(r"\)(?=[(√])", ")*", source).replace("√", "sqrt")
    number = _evaluate_expression(source, names)
    propagated_error = sum(
        abs(_evaluate_expression(source, {**names, n: names[n] + u}) - number)
        for n, u in rounding_errors.items()
        if u
    )
    rounding_error = (
        next(iter(rounding_errors.values())) if re.fullmatch(r"[-+]?\(n0\)", source) else propagated_error
    )
    return ParsedValue(
        np.array(number), np.array(float(rounding_error)), is_integer=bool(re.fullmatch(r"[-+]? ?\d+", text))
    )


def _parse_literal(number: re.Match[str]) -> tuple[float, float]:
    """Return the value of `number` and its rounding error, half a unit of its last digit."""
    if number[2]:
        return float(number[1] + number[2].replace(OVERLINE, "") * 20), 0
    decimals = len(number[3].partition(".")[2])
    return float(number[0]), float(f"0.5e{int(number[4] or 0) - decimals}") if decimals else 0


_parse_expression = lru_cache(maxsize=1)(SimpleEval.parse)


def _evaluate_expression(source: str, names: dict[str, float]) -> float:
    try:
        return float(
            SimpleEval(_OPERATORS, {"sqrt": math.sqrt}, names).eval(source, _parse_expression(source))
        )
    except ArithmeticError:
        raise UnreadableAnswerError("is not a finite number") from None
    except InvalidExpression, SyntaxError, TypeError, ValueError:
        raise UnreadableAnswerError("is not a number or a simple expression") from None
