"""Splits MATLAB source into statements of tokens. It accepts any text, and Octave reports syntax errors."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LOOP_KEYWORDS = {"for", "parfor", "while", "do"}
OPENING_KEYWORDS = {*LOOP_KEYWORDS, "if", "switch", "try", "function", "unwind_protect", "arguments"}
CLOSING_KEYWORDS = {"end", "endif", "endfor", "endparfor", "endwhile", "endswitch", "endfunction", "until"}
CLOSING_KEYWORDS |= {"end_try_catch", "end_unwind_protect"}
_BARE_KEYWORDS = CLOSING_KEYWORDS - {"until"} | {"else", "try", "otherwise", "do", "break", "continue"}
_BARE_KEYWORDS |= {"return", "unwind_protect", "unwind_protect_cleanup"}
KEYWORDS = OPENING_KEYWORDS | CLOSING_KEYWORDS | _BARE_KEYWORDS
KEYWORDS |= {"elseif", "case", "catch", "global", "persistent", "classdef"}

_TOKEN = re.compile(
    r"(?P<space>[ \t]+|\.\.\.[^\n]*\n?)|(?P<comment>[%#][^\n]*)"
    r"|(?P<number>(?:\d+(?:\.(?![*/\\^']|\.\.)\d*)?|\.\d+)(?:[eEdD][-+]?\d+)?[ij]?)|(?P<name>[A-Za-z_]\w*)"
    r"""|(?P<string>"(?:[^"\n]|"")*")|(?P<operator>[=~!<>+*/^-]=|\.[*/\\^']|.|\n)"""
)
_CHARACTERS = re.compile(r"(?P<characters>'(?:[^'\n]|'')*')")
_COMMAND_WORDS = re.compile(r"""(?P<words>[ \t]+(?=-?[\w'"])(?:'[^'\n]*'|[^\n,;%#])+)""")
_BLOCK_COMMENT_MARKER = re.compile(r"\s*[%#]([{}])\s*")


class Token(NamedTuple):
    kind: str
    """`space`, `number`, `name`, `field`, `string`, `characters`, `operator`, or a command's `words`."""
    text: str
    depth: int
    """The number of enclosing brackets. A bracket has the depth outside it."""


class OctaveStatement(NamedTuple):
    line: int
    tokens: list[Token]
    terminator: str

    @property
    def keyword(self) -> str:
        return self.tokens[0].text if self.tokens and self.tokens[0].text in KEYWORDS else ""


class Signature(NamedTuple):
    name: str
    outputs: list[str]
    inputs: list[str]


def split_statements(source: str) -> list[OctaveStatement]:
    """Return the statements of `source` without comments. Empty ones keep the line breaks."""
    source = "\n".join(_blank_block_comments(source)) + "\n"
    statements: list[OctaveStatement] = []
    tokens: list[Token] = []
    brackets: list[str] = []
    position, line = 0, 1

    def finish_statement(terminator: str) -> None:
        nonlocal tokens, line
        statements.append(OctaveStatement(line, tokens, terminator))
        line += (join_tokens(tokens) + terminator).count("\n")
        tokens = []

    while match := _match_token(source, position, tokens, brackets):
        position, kind, text = match.end(), str(match.lastgroup), match[0]
        if kind == "comment" or (kind == "space" and not tokens and "\n" not in text):
            continue
        if not brackets and text in (",", ";", "\n"):
            finish_statement(text)
            continue
        if kind == "name" and tokens and tokens[-1].text == ".":
            kind = "field"
        is_keyword = kind == "name" and not brackets and text in KEYWORDS
        if is_keyword and tokens:
            finish_statement(" ")
        if text in (")", "]", "}") and brackets:
            brackets.pop()
        tokens.append(Token(kind, "...\n" if text.startswith("...") else text, len(brackets)))
        if text in ("(", "[", "{"):
            brackets.append(text)
        if is_keyword and text in _BARE_KEYWORDS:
            finish_statement(" ")
    finish_statement("")
    return statements


def _match_token(
    source: str, position: int, tokens: list[Token], brackets: list[str]
) -> re.Match[str] | None:
    is_after_name = len(tokens) == 1 and tokens[0].kind == "name" and tokens[0].text not in KEYWORDS
    if is_after_name and (words := _COMMAND_WORDS.match(source, position)):
        return words
    if source.startswith("'", position):
        skips_space = bool(tokens) and tokens[-1].kind == "space" and brackets[-1:] in ([], ["("])
        previous = tokens[-2:-1] if skips_space else tokens[-1:]
        if not any(map(_ends_value, previous)) and (characters := _CHARACTERS.match(source, position)):
            return characters
    return _TOKEN.match(source, position)


def _ends_value(token: Token) -> bool:
    if token.kind == "name":
        return token.depth > 0 or token.text not in KEYWORDS
    return token.kind in ("number", "field") or token.text in (")", "]", "}", "'", ".'")


def _blank_block_comments(source: str) -> Iterator[str]:
    depth = 0
    for line in re.split(r"\r\n?|\n", source):
        marker = _BLOCK_COMMENT_MARKER.fullmatch(line)
        if marker:
            depth = max(depth + (1 if marker[1] == "{" else -1), 0)
        yield "" if depth or marker else line


def get_block(statements: list[OctaveStatement], opening: OctaveStatement) -> list[OctaveStatement]:
    """Return `statements` from `opening` to the one that closes its block, or to the last."""
    start, depth = next(index for index, statement in enumerate(statements) if statement is opening), 0
    for end in range(start, len(statements)):
        depth += (statements[end].keyword in OPENING_KEYWORDS) - (statements[end].keyword in CLOSING_KEYWORDS)
        if not depth:
            break
    return statements[start : end + 1]


def join_tokens(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens)


def remove_spaces(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.kind != "space"]


def split_tokens(tokens: list[Token], separator: str, depth: int) -> list[list[Token]]:
    """Split `tokens` at each `separator` that has `depth`."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator and token.depth == depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def list_names(tokens: list[Token]) -> list[str]:
    return [token.text for token in tokens if token.kind == "name"]


def parse_signature(statement: OctaveStatement) -> Signature:
    """Return the signature in the `function` line `statement`."""
    *outputs, call = map(list_names, split_tokens(statement.tokens[1:], "=", 0))
    return Signature(call[0] if call else "", outputs[0] if outputs else [], call[1:])


def find_file_signature(statements: list[OctaveStatement]) -> Signature | None:
    """Return the signature of the function file that `statements` form, or None for a script."""
    first = next((statement for statement in statements if statement.tokens), None)
    return parse_signature(first) if first and first.keyword == "function" else None
