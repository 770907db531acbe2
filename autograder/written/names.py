"""Matches a student's labels against the rubric's symbols and words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_ACCENTS = re.compile("[\u02c6\u02dc\u0302\u0303\u0304\u20d7¯]")
_MODIFYING_WORDS = {"of", "for", "times", "not", "twice", "half", "minus", "det", "tr", "var", "cov"}


def _normalize_spelling(text: str) -> str:
    """Return `text` in lower case with Greek letters spelled out, for comparing typed and typeset."""
    text = unicodedata.normalize("NFKC", _ACCENTS.sub("", text).replace("²", "^2")).lower().replace("\\", "")
    return re.sub("[\u03b1-ω]", lambda c: unicodedata.name(c[0]).split()[-1].lower(), text).replace(
        "lamda", "lambda"
    )


@lru_cache(maxsize=4096)
def _parse_symbol(text: str) -> tuple[str, str]:
    """Return the name in `text`, without decorations but with any power, and its subscript."""
    text = re.sub(r"\s|(?<=[a-z])\.", "", _normalize_spelling(text))
    text = re.sub(r"^min(?:_\{\w\})?(?=.)", "", text)
    text = re.sub(r"\^\{\((\d)\)\}", r"_{\1}", text)
    text = re.sub(r"^([a-z]+)(\d)$", r"\1_\2", text)
    subscripts = re.findall(r"_(\{[^{}]*\}|\w+)", text)
    text = re.sub(r"_(\{[^{}]*\}|\w+)|\^\{[^\d{}]*\}|\^?[*⋆]$", "", text)
    text = re.sub(r"\^\{(\d)\}", r"^\1", text).translate(str.maketrans("[]{}", "()()"))
    return re.sub(r"\|+", "|", text), "".join(subscripts[:1]).strip("{}")


def match_symbol(label: str, symbols: Iterable[str]) -> str | None:
    """Return the subscript of `label` if it is one of `symbols` preceded only by words, or else None."""
    if len(label) > 200:
        return None
    words = label.split()
    for start in range(len(words)):
        for form in _list_label_forms(" ".join(words[start:])):
            name, subscript = _parse_symbol(form)
            if any(
                name == expected_name and subscript.startswith(expected_subscript)
                for expected_name, expected_subscript in map(_parse_symbol, symbols)
            ):
                return subscript
        if not re.fullmatch("[A-Za-z-]{2,}[,.]?", words[start]) or words[start].lower() in _MODIFYING_WORDS:
            break
    return None


def _list_label_forms(label: str) -> list[str]:
    """Return `label`, `label` without an argument (`f(x)`), and a tuple's first name (`(c_1, c_2)`)."""
    first = re.fullmatch(r"[(\[{](\w(?:_\{\w\})?)(?:[, ]{0,2}\w_\{\w\})*[)\]}]", label)
    return [label, re.sub(r"\([^()\d]*\)$", "", label), *([first[1]] if first else [])]


@lru_cache(maxsize=256)
def _normalize_words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", _normalize_spelling(text.replace("-\n", ""))))


def contains_phrase(text: str, phrases: Iterable[str]) -> bool:
    """Return True if one of `phrases` starts at a word of `text`. `a + b` requires both terms."""
    words = _normalize_words(text) + " "

    def contains_term(term: str) -> bool:
        return (
            _normalize_words(term) + (" " if len(term.strip()) == 1 else "") in words
        )  # A lone letter is a whole word.

    return any(all(map(contains_term, phrase.split("+"))) for phrase in phrases)
