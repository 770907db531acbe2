"""Reduces code to token n-grams that survive renaming, reformatting and the reordering of statements."""

import builtins
import contextlib
import keyword
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

NGRAM_LENGTH = 5
MAX_TOKEN_COUNT = 50_000
"""For one submission. Later tokens are not compared."""

_KEYWORDS = frozenset(keyword.kwlist)
_BUILTINS = frozenset(dir(builtins))
_STRING_STARTS = (tokenize.FSTRING_START, tokenize.TSTRING_START)
_STRING_ENDS = (tokenize.FSTRING_END, tokenize.TSTRING_END)
_TOKENIZER_ERRORS = (tokenize.TokenError, SyntaxError, UnicodeError)
_IDENTIFIER, _STRING, _BOUNDARY = "<name>", "<string>", "<boundary>"

type Feature = tuple[str, ...]
type Location = tuple[str, int]
"""A path, and a line number from 1."""


class _Token(NamedTuple):
    text: str
    line: int


def extract_features(sources: Mapping[str, str]) -> dict[Feature, set[Location]]:
    """Return the n-grams of the code in `sources`, by path, with the lines on which each starts.

    No n-gram spans two statements. Comments, imports and the content of strings are left out, and all names
    that the author chose are equal.
    """
    statements: list[tuple[str, list[_Token]]] = []
    remaining_count = MAX_TOKEN_COUNT
    for path, text in sources.items():
        for statement in _split_statements(text):
            if remaining_count <= 0:
                break
            statements.append((path, statement[:remaining_count]))
            remaining_count -= len(statement)
    defined_names = {name for _, statement in statements for name in _find_defined_names(statement)}
    imported_names = {t.text for _, statement in statements if statement[0].text == "from" for t in statement}
    library_names = (_BUILTINS | imported_names) - defined_names
    features = defaultdict(set)
    for path, statement in statements:
        if statement[0].text in ("import", "from", "%", "!") or all(t.text == _STRING for t in statement):
            continue
        texts = [_BOUNDARY]
        for token in statement:
            is_attribute = texts[-1] == "." and token.text not in defined_names
            is_fixed = is_attribute or token.text in _KEYWORDS or token.text in library_names
            texts.append(_IDENTIFIER if token.text.isidentifier() and not is_fixed else token.text)
        texts.append(_BOUNDARY)
        for start in range(max(len(texts) - NGRAM_LENGTH + 1, 1)):
            features[tuple(texts[start : start + NGRAM_LENGTH])].add((path, statement[start].line))
    return features


def _find_defined_names(statement: list[_Token]) -> Iterator[str]:
    """Yield the functions, classes and attributes of `self` that `statement` defines."""
    texts = [token.text for token in statement[:4]]
    if texts[0] in ("def", "class"):
        yield from texts[1:2]
    elif texts[:2] == ["self", "."] and texts[3:] == ["="]:
        yield texts[2]


def _split_statements(text: str) -> Iterator[list[_Token]]:
    statement: list[_Token] = []
    for token in _read_tokens(text):
        if token.text not in ("\n", ";"):
            statement.append(token)
        elif statement:
            yield statement
            statement = []


def _read_tokens(text: str) -> Iterator[_Token]:
    """Yield the tokens of `text`, with a newline after each statement. A syntax error ends only its line."""
    # Without indentation there is no indentation error.
    lines = [" ".join(line.replace("\0", " ").split()) + "\n" for line in text.split("\n")]
    read_count = 0

    def read_line() -> str:
        nonlocal read_count
        read_count += 1
        return lines[read_count - 1] if read_count <= len(lines) else ""

    while (offset := read_count) < len(lines):
        string_depth = 0
        with contextlib.suppress(*_TOKENIZER_ERRORS), warnings.catch_warnings(action="ignore"):
            for token in tokenize.generate_tokens(read_line):
                line = offset + token.start[0]
                string_depth += (token.type in _STRING_STARTS) - (token.type in _STRING_ENDS)
                if string_depth:
                    continue
                if token.type in (tokenize.STRING, *_STRING_ENDS):
                    yield _Token(_STRING, line)
                elif token.type == tokenize.NEWLINE:
                    yield _Token("\n", line)
                elif token.type in (tokenize.NAME, tokenize.NUMBER, tokenize.OP):
                    yield _Token(token.string, line)
        yield _Token("\n", read_count)
