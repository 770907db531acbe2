"""A YAML file that can say on which line each of its values stands."""

import difflib
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from autograder.model.errors import UsageError
from autograder.tables.decode import decode_text

type YamlPath = Sequence[str | int]

MAX_BYTES = 1_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 30

# YAML would read 0,5 as text, 010 as 8 and 1:30 as 90.
_UNCLEAR_NUMBER = re.compile(r"[-+]?(?:\d[\d.]*,\d[\d.,]*(?:[eE][-+]?\d+)?|0\d+|\d+(?::\d\d)+)")


class _YamlLoader(yaml.SafeLoader):
    """Reads `1e-6` as a number, which YAML 1.1 does not."""


_YamlLoader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^[-+]?[\d.]+[eE][-+]?\d+$"), None)


def suggest_name(word: object, valid: Iterable[str]) -> str:
    choices = sorted(valid)
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(str(word).lower(), by_lower_case, n=1, cutoff=0.4)
    return (
        f"Did you mean `{by_lower_case[close[0]]}`?"
        if close
        else f"Valid here: {', '.join(choices) or 'nothing'}."
    )


class YamlDocument:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise UsageError(f"{path} was not found.")
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes.")
        try:
            loader = _YamlLoader(decode_text(path.read_bytes()).replace("\xa0", " "))
            self._root = loader.get_single_node()
            if self._root is None:
                raise UsageError(f"{path} is empty.")
            self._values = 0
            self._check_node(self._root, 0)
            self.content: Any = loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UsageError(f"{path}, line {line}: this is not valid YAML: {error.problem}.") from None
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            raise UsageError(f"{path}: this is not valid YAML: {error}") from None

    def _check_node(self, node: yaml.Node, depth: int) -> None:
        self._values += 1
        if self._values > MAX_VALUES or depth > MAX_DEPTH:
            raise UsageError(
                f"{self.path} holds over {MAX_VALUES:,} values, or nests deeper than {MAX_DEPTH}."
            )
        if isinstance(node, yaml.MappingNode):
            keys = set()
            for key, value in node.value:
                if str(key.value) in keys:
                    raise UsageError(
                        f"{self.path}, line {key.start_mark.line + 1}: `{key.value}` is given twice."
                    )
                keys.add(str(key.value))
                self._check_node(value, depth + 1)
            self._refuse_decimal_commas([child for pair in node.value for child in pair])
        elif isinstance(node, yaml.SequenceNode):
            for value in node.value:
                self._check_node(value, depth + 1)
            self._refuse_decimal_commas(node.value)
        elif isinstance(node, yaml.ScalarNode) and not node.style and _UNCLEAR_NUMBER.fullmatch(node.value):
            raise UsageError(
                f"{self.path}, line {node.start_mark.line + 1}: found `{node.value}`. Write a number with "
                "a decimal point and no grouping or leading zero, and put text in quotes."
            )

    def _refuse_decimal_commas(self, values: list[yaml.Node]) -> None:
        """`[0,1, 2,5]` would silently be four numbers."""
        pairs = list(itertools.pairwise(values))
        gaps = [after.start_mark.index - before.end_mark.index for before, after in pairs]
        for (before, after), gap in zip(pairs, gaps, strict=True):
            are_numbers = re.fullmatch(r"[-+]?\d+,\d+(?:[eE][-+]?\d+)?", f"{before.value},{after.value}")
            if gap == 1 and are_numbers and max(gaps) > 1:
                raise UsageError(
                    f"{self.path}, line {before.start_mark.line + 1}: `{before.value},{after.value}` "
                    "could be one number or two. Use a decimal point, or put a space after the comma."
                )

    def make_error(self, location: YamlPath, message: str) -> UsageError:
        """Return an error with `message` and the line of the value at `location`."""
        node: Any = self._root
        line = 0
        for step in location:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
                node = node.value[step]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == str(step):
                        node, line = value, key.start_mark.line
        return UsageError(f"{self.path}, line {line + 1}: {message}")

    def validate_model[Model: BaseModel](self, model: type[Model], content: Any, at: YamlPath = ()) -> Model:
        try:
            return model.model_validate(content)
        except ValidationError as error:
            # A misspelt key also makes the right one missing. The misspelling is the useful message.
            first = min(error.errors(), key=lambda detail: detail["type"] != "extra_forbidden")
            raise self.make_error([*at, *first["loc"]], _explain_error(model, first)) from None


def _explain_error(model: type[BaseModel], error: Any) -> str:
    location, context = error["loc"], error.get("ctx", {})
    key = next((step for step in reversed(location) if isinstance(step, str)), "the file")
    match error["type"]:
        case "extra_forbidden":
            return f"unknown key `{key}`. {suggest_name(key, _list_keys_at(model, location[:-1]))}"
        case "missing":
            return f"`{key}` is missing."
        case "union_tag_not_found":
            return f"`{key}` needs a `kind`."
        case "union_tag_invalid" | "literal_error":
            word = context.get("tag", error["input"])
            valid = re.findall(r"'([^']+)'", context.get("expected_tags") or context["expected"])
            return f"`{word}` is not valid for `{key}`. {suggest_name(word, valid)}"
    given = f" (found `{error['input']}`)" if isinstance(error["input"], (str, int, float)) else ""
    return f"`{key}`: {error['msg'].removeprefix('Value error, ')}{given}."


def _list_keys_at(model: type[BaseModel], location: YamlPath) -> set[str]:
    models = [model]
    for step in location:
        fields = [m.model_fields[str(step)] for m in models if step in m.model_fields]
        tagged = [
            m
            for m in models
            if "kind" in m.model_fields and step in get_args(m.model_fields["kind"].annotation)
        ]
        models = tagged or [m for field in fields for m in _find_models(field.annotation)] or models
    return {name for m in models for name in m.model_fields}


def _find_models(annotation: Any) -> Iterator[type[BaseModel]]:
    if not get_args(annotation) and isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _find_models(argument)
