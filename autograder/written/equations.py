"""Parses a chain of equalities into the single value that it states."""

import re
from dataclasses import replace

import numpy as np

from autograder.written.answer import WrittenAnswer
from autograder.written.candidates import parse_entry_number
from autograder.written.comments import strip_comment
from autograder.written.names import contains_phrase, match_symbol
from autograder.written.spec import WrittenAnswerSpec
from autograder.written.statements import Statement
from autograder.written.values import ParsedValue, UnreadableAnswerError, parse_value


def parse_equation(
    statement: Statement, spec: WrittenAnswerSpec, referenced_answer: WrittenAnswer | None
) -> ParsedValue | None:
    """Return the most precise value in `statement`, or None if it is a formula without numbers.

    `referenced_answer` is the answer whose elements `spec.element` lets the statement name. Raises
    `UnreadableAnswerError` if the members disagree or the final number cannot be parsed.
    """
    values: list[ParsedValue] = []
    element = parse_error = None
    for index, raw_member in enumerate(statement.members):
        member = strip_comment(raw_member)
        if contains_phrase(raw_member[len(member) :], spec.ignore):
            raise UnreadableAnswerError("is said to be something else")
        if spec.element and (subscript := _parse_element_subscript(member, spec.element.symbol)):
            element = _resolve_element(
                subscript, referenced_answer, is_symbol_only=not _has_numbers(statement.members[-1])
            )
            if element:
                parse_error = None
            elif not values:
                parse_error = UnreadableAnswerError(
                    f"names an element of {spec.element.of}, and it is not clear which value that is"
                )
            continue
        try:
            values.append(_parse_member(member, spec))
            parse_error = None
        except UnreadableAnswerError as error:
            if 0 < index < len(statement.members) - 1 and _spans_two_statements(member):
                raise
            if _has_numbers(member) or (spec.element and spec.element.symbol in member and not values):
                parse_error = error
    if parse_error:
        raise parse_error
    if not values and element is None:
        return None
    stated_values = [*([element] if element else []), *values]
    most_precise = min(reversed(values or stated_values), key=lambda value: float(value.rounding_error.sum()))
    if not all(
        most_precise.is_consistent_with(value) or _is_truncation(most_precise, value)
        for value in stated_values
    ):
        raise UnreadableAnswerError("is a chain of equalities whose members disagree")
    return most_precise


def _parse_member(member: str, spec: WrittenAnswerSpec) -> ParsedValue:
    """Parse one `member` of a chain, without the units and the variable that `spec` allows."""
    text = member.lstrip("≈ ")
    for unit in sorted(spec.units, key=len, reverse=True):
        text = re.sub(rf"(?i)\s?\(?{re.escape(unit)}\)?$", "", text).rstrip()
    if spec.times:
        variable = re.escape(spec.times)
        text = re.sub(rf"(?i)(?<=[\d)}}\]])[\s*]{{0,3}}{variable}$", "", text)
        if fraction := re.fullmatch(rf"(?i)(-?)\{{?\(?([\d.]*) ?{variable}\)?/([\d.]+)\}}?", text):
            text = f"{fraction[1]}{fraction[2] or 1}/{fraction[3]}"
    value = parse_value(re.sub(r"(?<=\d) ?(?:\. ?\. ?\.?|…|\* ?\* ?\*)$", "", text))
    if text.endswith((".", "…", "*")) and value.rounding_error.any():
        return replace(
            value, rounding_error=2 * value.rounding_error
        )  # Trailing dots: truncated, not rounded.
    if member.startswith("≈") and value.is_integer and value.numbers.ndim == 0:
        return replace(value, rounding_error=np.array(0.5))
    return value


def _is_truncation(exact: ParsedValue, rounded: ParsedValue) -> bool:
    """Return True if `rounded` is `exact` with its trailing digits dropped."""
    if exact.numbers.shape != rounded.numbers.shape:
        return False
    truncated_part = np.sign(exact.numbers) * (exact.numbers - rounded.numbers)
    return bool(np.all((truncated_part >= 0) & (truncated_part < 2 * rounded.rounding_error * (1 - 1e-6))))


def _has_numbers(member: str) -> bool:
    """Return True if `member` has a digit outside scripts and outside the 1 of `1 - r`."""
    text = re.sub(r"[_^](\{[^{}]*\}|\w+)|(?<![\d.])1 ?[-+] ?(?=[^\W\d])", "", member)
    return bool(re.search(r"\d", text))


def _spans_two_statements(member: str) -> bool:
    """Return True if one statement may end in `member` and another begin: `a = 2 against b = 1`."""
    text = re.sub(r"[_^]\{[^{}]*\}", "", member)
    return bool(re.search(r"[<>≤≥≠]|\s[a-z]{2,}\s(?!\()|^≈?-?[\d.{}/]+[\w.]?\s+[^-+*/(\[{\s]", text))


def _parse_element_subscript(member: str, symbol: str) -> str | None:
    return None if " " in member.strip() else match_symbol(member.lstrip("≈"), [symbol])


def _resolve_element(
    subscript: str, referenced_answer: WrittenAnswer | None, is_symbol_only: bool
) -> ParsedValue | None:
    """Return the entry of `referenced_answer` that `subscript` names, or None if it is ambiguous."""
    if (
        referenced_answer is None
        or not referenced_answer.is_certain
        or referenced_answer.values is None
        or referenced_answer.precision is None
        or referenced_answer.values.ndim != 1
    ):
        return None
    index_by_subscript = {
        "min": int(referenced_answer.values.argmin()),
        "max": int(referenced_answer.values.argmax()),
    }
    number = parse_entry_number(subscript)
    if number == len(referenced_answer.values):
        # By convention the last is the smallest, so a student with another order may have re-sorted.
        if index_by_subscript["min"] == number - 1 or (referenced_answer.numbered and not is_symbol_only):
            index_by_subscript[subscript] = number - 1
    elif number and referenced_answer.numbered and number < len(referenced_answer.values):
        index_by_subscript[subscript] = number - 1
    return (
        ParsedValue(referenced_answer.values, referenced_answer.precision).get_entry(
            index_by_subscript[subscript]
        )
        if subscript in index_by_subscript
        else None
    )
