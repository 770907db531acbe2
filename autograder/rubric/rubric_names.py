"""Validates the names by which a rubric refers to its own parts and to the reference module."""

from collections.abc import Collection
from types import ModuleType

from autograder.checks.value import ValueCheck
from autograder.graph.steps import Step
from autograder.graph.structure import find_steps
from autograder.rubric.document import YamlDocument, YamlPath, suggest_name
from autograder.rubric.model import Rubric


def check_rubric_names(document: YamlDocument, rubric: Rubric, reference: ModuleType) -> None:
    """Raise `UsageError` for the first name in `rubric` that neither it nor `reference` defines."""

    def require_name(name: str, valid: Collection[str], what: str, at: YamlPath) -> None:
        if name not in valid:
            raise document.make_error(at, f"`{name}` is not {what}. {suggest_name(name, valid)}")

    steps = find_steps(reference)
    functions = [name for name, x in vars(reference).items() if callable(x) and not isinstance(x, Step)]
    if len(rubric.get_file_names("program")) > 1:
        raise document.make_error(
            ["files"], "only one file can have the role `program`; give it `several: true`."
        )
    for reading in rubric.readings:
        require_name(
            reading, getattr(reference, "READINGS", rubric.readings), "a known reading", ["readings", reading]
        )
    ids = [item.id for item in rubric.items]
    for index, item in enumerate(rubric.items):
        at: list[str | int] = ["items", index]
        if item.id in ids[:index]:
            raise document.make_error(at, f"the id `{item.id}` is used twice.")
        for key, name in item.check.list_functions():
            if key == "steps":
                require_name(name, steps, "a step of the reference module", [*at, "check", key])
            elif name not in vars(reference) and hasattr(reference, name):
                continue
            elif rubric.reference is None:
                source = "`solution` or `reference`" if key in ("answer", "arguments") else "`reference`"
                message = f"`{name}` is not defined, because the rubric has no {source}."
                raise document.make_error([*at, "check", key], message)
            elif key != "answer" or name not in steps:
                valid = [*functions, *steps] if key == "answer" else functions
                require_name(name, valid, "a function of the reference module", [*at, "check", key])
        for name in [*item.check.list_files(), *([item.written.file] if item.written else [])]:
            require_name(name, rubric.files, "one of the rubric's `files`", at)
        for name in item.check.list_earlier_items():
            require_name(name, ids[:index], "an earlier item's id", [*at, "check"])
        for earlier_id, mistakes in getattr(item.deciding_check, "follows", {}).items():
            for name in mistakes:
                location = [*at, "check", "otherwise", "follows", earlier_id]
                require_name(name, rubric.mistake_names, "one of the rubric's `mistakes`", location)
        for name in item.partial_credit:
            require_name(
                name, rubric.mistakes, "one of the rubric's `mistakes`", [*at, "partial_credit", name]
            )
        if item.answered_in in ("writing", "either") and not item.written and not item.manual:
            raise document.make_error([*at, "answered_in"], "an answer in writing needs a `written` block.")
        if item.written and not isinstance(item.check, ValueCheck):
            raise document.make_error(
                [*at, "written"], f"a `{item.check.kind}` check cannot read written answers."
            )
        if (run_count := item.check.required_hidden_runs) > rubric.runs.max_hidden_runs:
            message = (
                f"a `{item.check.kind}` check needs up to {run_count} hidden runs, "
                f"but `runs.most_hidden` is {rubric.runs.most_hidden}."
            )
            raise document.make_error([*at, "check"], message)
        if item.written and item.written.element:
            require_name(item.written.element.of, ids, "an item's id", [*at, "written", "element"])
        if item.in_code and item.check.needs_program and not rubric.get_file_names("program"):
            raise document.make_error(at, "this item judges code, but no file has the role `program`.")
