"""Whether the words beside a value, or a variable's name, announce an answer."""

import functools
import re
from typing import NamedTuple

Phrases = tuple[str | tuple[str, ...], ...]
"""Lists may be nested once, so that items can share them through YAML anchors."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_]")
PART_LETTER = re.compile(r"(?:\bpart |(?<![a-z])\(|^\W*q?\d\.?|^(?=.[).]))([a-h])\b(?!\s*[=,+*/])", re.I)
_EARLIER_RESULT = re.compile(r"[:=]\s*(?:#|-?\d+\.\d+)")
_LONG_WORD = re.compile(r"[^\W\d_]{4}")
_TYPE_NAME = re.compile(r"(?:\bnp\.\w+|\barray|\bmatrix)\(")
MAX_EXACT_WORD_LENGTH = 4
"""A longer word also stands for words that begin with it."""


@functools.lru_cache(4096)
def _normalize_words(text: str) -> str:
    return " ".join(_WORD.findall(text)).lower()


def has_words(label: str) -> bool:
    """Return whether `label` has letters, apart from the type names that `repr` adds."""
    return any(map(str.isalpha, _TYPE_NAME.sub("", label)))


def _compile_pattern(phrases: list[str]) -> re.Pattern[str]:
    longest_first = sorted(map(_normalize_words, phrases), key=len, reverse=True)
    choices = [
        phrase + r"\b" * (len(phrase.rpartition(" ")[2]) <= MAX_EXACT_WORD_LENGTH) for phrase in longest_first
    ]
    return re.compile(rf"\b(?:{'|'.join(choices)})")


@functools.cache
def _compile_phrases(nested: Phrases) -> tuple[list[list[re.Pattern[str]]], set[str]]:
    """Groups of patterns that are needed together, and the letters of parts."""
    phrases = [phrase for entry in nested for phrase in ([entry] if isinstance(entry, str) else entry)]
    letters = {phrase for phrase in phrases if phrase.startswith("(")}
    single = [phrase for phrase in phrases if "+" not in phrase and phrase not in letters]
    groups = [[_compile_pattern([part]) for part in phrase.split("+")] for phrase in phrases if "+" in phrase]
    return groups + ([[_compile_pattern(single)]] if single else []), letters


@functools.lru_cache(4096)
def find_last_keyword(text: str, phrases: Phrases) -> int:
    """Where the last phrase ends in `text`, or 0. `a + b` needs both, and `(a)` is a part's letter."""
    (groups, letters), words = _compile_phrases(phrases), _normalize_words(text)
    part = PART_LETTER.search(text) if letters else None
    last = int(part is not None and f"({part[1].lower()})" in letters)
    for patterns in groups:
        if all(pattern.search(words) for pattern in patterns):
            last = max(last, *(match.end() for pattern in patterns for match in pattern.finditer(words)))
    return last


class Keywords(NamedTuple):
    """An item's `labels`, `unless`, `about` and `not_about`. The phrase nearest to the value decides."""

    labels: Phrases = ()
    unless: Phrases = ()
    about: Phrases = ()
    not_about: Phrases = ()

    def is_labelled(self, text: str) -> bool:
        """Return whether `text` announces the item's answer."""
        return _is_nearer(text, self.labels, self.unless) and not _is_nearer(text, self.not_about, self.about)

    def is_announced(self, text: str) -> bool:
        """Return whether `text` is labelled, and not only for an earlier result that other words follow."""
        own_words = _EARLIER_RESULT.split(text)[-1]
        return self.is_labelled(text) and (self.is_labelled(own_words) or not _LONG_WORD.search(own_words))

    def is_excluded(self, text: str) -> bool:
        """Return whether `text` announces something other than the item's answer."""
        return _is_nearer(text, self.unless, self.labels) or _is_nearer(text, self.not_about, self.about)

    def is_addressed(self, text: str) -> bool:
        """Return whether `text` names the item's question."""
        return _is_nearer(text, self.about, self.not_about) and not self.is_excluded(text)


def _is_nearer(text: str, phrases: Phrases, others: Phrases) -> bool:
    return find_last_keyword(text, phrases) > find_last_keyword(text, others)
