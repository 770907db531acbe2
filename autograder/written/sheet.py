"""Parses the answer sheet: a YAML file of `item id: answer` lines, with common typing errors."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

import yaml

from autograder.tables.decode import decode_text
from autograder.written.values import MAX_NESTING

MAX_SHEET_BYTES = 16 * 1024
MAX_ANSWER_LENGTH = 1000
_IDENTITY_KEYS = ("name", "student", "id", "studentid", "email", "date")
# Any other number in the first line could be an answer.
_TITLE = re.compile(r"\s*(?=[^\W\d_])(?:(?:hw|homework|assignment|lab) ?\d{1,2}|[^\d:=\n])+\n", re.I)
_PUNCTUATION = str.maketrans("\u201c\u201d\u2018\u2019\u2010", "\"\"''-")
_STYLE_TAGS = ("<wide>", "<narrow>", "<small>", "<font>", "<noBreak>")
"""The Unicode decompositions that change only a character's appearance."""


@dataclass
class AnswerSheet:
    entries: dict[str, list[str]] = field(default_factory=dict)
    """What was typed for each item id. A repeated key gives several."""
    item_errors: dict[str, str] = field(default_factory=dict)
    """Why an item's entry cannot be trusted."""
    sheet_error: str = ""
    """An error that may hide the answer to any item without an entry."""


class _InvalidSheetError(ValueError):
    pass


def parse_answer_sheet(content: bytes, item_ids: Collection[str]) -> AnswerSheet:
    """Parse the sheet `content` into entries for `item_ids`. Errors are recorded in the result."""
    if len(content) > MAX_SHEET_BYTES:
        return AnswerSheet(
            item_errors=dict.fromkeys(item_ids, f"is larger than {MAX_SHEET_BYTES // 1024} KB")
        )
    text = "\n".join(map(_repair_yaml_line, decode_text(content).splitlines()))
    known_keys = {_normalize_key(item_id): item_id for item_id in item_ids}
    if (title := _TITLE.match(text)) and not any(key in _normalize_key(title[0]) for key in known_keys):
        text = "\n" * title[0].count("\n") + text[title.end() :]
    try:
        pairs = list(_parse_pairs(text, known_keys))
    except _InvalidSheetError as error:
        mentioned_ids = [item_id for key, item_id in known_keys.items() if key in _normalize_key(text)]
        return AnswerSheet(item_errors=dict.fromkeys(mentioned_ids, str(error)), sheet_error=str(error))
    sheet = AnswerSheet()
    for key, answer_text in pairs:
        item_id = known_keys.get(_normalize_key(key))
        if _normalize_key(key) in _IDENTITY_KEYS and item_id is None:
            continue
        if item_id is None:
            # A key such as "1a", or a misspelled one, could mean any item.
            sheet.sheet_error = f"has the key {key[:40]!r}, which is no item's id"
        elif len(answer_text) > MAX_ANSWER_LENGTH:
            sheet.item_errors[item_id] = (
                f"has an answer of more than {MAX_ANSWER_LENGTH} characters for {item_id}"
            )
        else:
            sheet.entries.setdefault(item_id, []).append(answer_text)
    return sheet


def _normalize_key(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _normalize_character(character: str) -> str:
    """Return the plain form of `character` if it is a width, font or space variant.

    NFKC on the whole text would also turn a superscript into a digit, and so 2² into 22.
    """
    is_variant = unicodedata.decomposition(character).startswith(_STYLE_TAGS)
    if is_variant or unicodedata.category(character) == "Zs":
        return unicodedata.normalize("NFKC", character)
    return character


def _expand_fractions(text: str) -> str:
    """Rewrite LaTeX and one-character fractions in `text` as `{a/b}`, which no adjacent digit can join."""
    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"{(\1)/(\2)}", text)
    text = re.sub("[¼-¾⅐-⅞]", lambda match: "{" + unicodedata.normalize("NFKC", match[0]) + "}", text)
    return text.replace("\N{FRACTION SLASH}", "/")


def _repair_yaml_line(line: str) -> str:
    """Rewrite tabs, curly quotes, `key=value`, `key:value`, indentation and `[1, 2] / 3` as YAML."""
    line = "".join(map(_normalize_character, line)).translate(_PUNCTUATION).expandtabs(1).rstrip()
    pair = re.fullmatch(r"( *)([A-Za-z][\w.-]*) *[:=] *(.*)", line)
    if not pair:
        return "" if line.startswith("```") else line  # the fence of a pasted example
    indent, key, value = pair.groups()
    uncommented = value.partition(" #")[0]
    if (
        uncommented.startswith("[")
        and uncommented.count("[") == uncommented.count("]")
        and '"' not in uncommented
    ):
        value = f'"{uncommented}"'
    return f"{'' if '.' in key else indent}{key}: {value}"


def _parse_pairs(text: str, known_keys: Collection[str]) -> Iterator[tuple[str, str]]:
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent):
                raise _InvalidSheetError("uses a YAML alias (*name); write each answer out")
            if depth > MAX_NESTING:
                raise _InvalidSheetError(f"is nested more than {MAX_NESTING} deep")
        roots = list(yaml.compose_all(text, yaml.BaseLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _InvalidSheetError(
            f"is not valid YAML at line {line}; write one `id: answer` a line, quoting the answer"
        ) from None
    except yaml.YAMLError:
        raise _InvalidSheetError("is not a plain text file") from None
    for root in roots:
        if isinstance(root, yaml.MappingNode):
            yield from _flatten_mapping(root, "", text, known_keys)
        elif root.value:
            raise _InvalidSheetError("does not consist of `id: answer` lines")


def _flatten_mapping(
    node: yaml.MappingNode, prefix: str, text: str, known_keys: Collection[str]
) -> Iterator[tuple[str, str]]:
    """Yield the keys and answers in `node`. Nested keys are joined with dots until in `known_keys`."""
    for key_node, value in node.value:
        key = prefix + _get_answer_text(key_node, text)
        if isinstance(value, yaml.MappingNode) and _normalize_key(key) not in known_keys:
            yield from _flatten_mapping(value, key + ".", text, known_keys)
        elif (answer_text := _get_answer_text(value, text).strip("$ \n")) not in ("", "~", "null", "[]"):
            yield key, _expand_fractions(answer_text)


def _get_answer_text(node: yaml.Node, text: str) -> str:
    """Return `node` as answer text. YAML's number syntax (010, 1:30) is not applied."""
    if isinstance(node, yaml.ScalarNode):
        return str(node.value)
    if isinstance(node, yaml.MappingNode):
        return "\n".join(
            f"{_get_answer_text(key, text)} = {_get_answer_text(value, text)}" for key, value in node.value
        )
    if getattr(node, "flow_style", False):
        return " ".join(text[node.start_mark.index : node.end_mark.index].split())
    entries = "; ".join(_get_answer_text(entry, text) for entry in node.value)
    return entries if "=" in entries else f"[{entries}]"
