"""Validates the names of mistakes, readings and items that the reference module and pytest files use."""

import difflib
from collections.abc import Collection, Iterator

import numpy as np

from autograder.checks.call import CallCheck
from autograder.graph.binding import UNLISTED
from autograder.graph.structure import get_graph
from autograder.model.answer import Answer
from autograder.model.errors import UsageError
from autograder.rubric.assignment import Assignment
from autograder.rubric.document import YamlDocument, suggest_name
from autograder.rubric.key_source import KeySource, NameUse
from autograder.trace.run import VISIBLE

MISSPELLING_SIMILARITY = 0.8


def check_key_names(document: YamlDocument, assignment: Assignment) -> None:
    """Raise `UsageError` for a name that the key of `assignment` uses and its rubric does not define."""
    rubric, directory = assignment.rubric, document.path.parent
    key_path = directory / rubric.reference if rubric.reference else None
    key_files = (
        [] if key_path is None else sorted(key_path.rglob("*.py")) if key_path.is_dir() else [key_path]
    )
    key, tests = KeySource(key_files), KeySource(directory / path for path in rubric.test_files)
    functions = [pair for item in rubric.items for pair in item.check.list_functions()]
    carried = [name for role, name in functions if role == "carried"]
    uses = [
        *key.find_name_uses([name for _, name in functions], carried),
        *tests.find_name_uses(None),
        *_list_evaluated_names(assignment),
    ]
    used_readings = {use.name for use in uses if use.kind == "reading"}
    unused_readings = [
        name for name in rubric.readings if name not in used_readings and not key.find_literal(name)
    ]
    for use in uses:
        if message := _describe_unknown_name(assignment, use, unused_readings):
            if location := use.location or key.find_literal(use.name):
                raise UsageError(f"{location}: {message}")
            raise document.make_error(["reference"], f"in the reference module, {message}")


def _describe_unknown_name(
    assignment: Assignment, use: NameUse, unused_readings: Collection[str]
) -> str | None:
    rubric = assignment.rubric
    valid_names: Collection[str]
    if use.kind == "item":
        valid_names, description = [item.id for item in rubric.items], "an item's id"
    elif use.kind == "mistake":
        valid_names, description = rubric.mistake_names, "one of the rubric's `mistakes`"
        if use.name == UNLISTED:
            return None
    elif hasattr(assignment.reference, "READINGS"):
        valid_names, description = assignment.reference.READINGS, "one of the module's `READINGS`"
    else:
        # A rubric rejects a reading by leaving it out, so only a likely misspelling is an error.
        missing_readings = rubric.readings.keys() - use.siblings
        valid_names = difflib.get_close_matches(use.name, missing_readings, 1, MISSPELLING_SIMILARITY)
        valid_names = valid_names or unused_readings
        if use.name in rubric.readings or not valid_names:
            return None
        description = "one of the rubric's `readings`, and the module has no `READINGS` that lists it"
    if use.name in valid_names:
        return None
    return f"`{use.name}` is not {description}. {suggest_name(use.name, valid_names)}"


def _list_evaluated_names(assignment: Assignment) -> Iterator[NameUse]:
    """Yield the names in the steps and answers that items use, including those that are computed."""
    inputs = assignment.get_inputs(VISIBLE)
    graph = get_graph(inputs)
    for item in assignment.rubric.items:
        names = [name for role, name in item.check.list_functions() if role in ("answer", "steps")]
        for step in dict.fromkeys(node.step for node in graph.get_ancestry(names)):
            if step.name not in graph.declared:
                yield from _list_answer_names(inputs.get_answer(step.name), assignment.rubric.mistakes)
            readings = frozenset(form.name for form in step.forms if form.kind == "correct" and form.name)
            mistakes = [step.otherwise, *(form.name for form in step.forms if form.kind == "mistake")]
            yield from (NameUse("reading", name, siblings=readings) for name in sorted(readings))
            yield from (NameUse("mistake", name) for name in mistakes if name)
        if isinstance(item.check, CallCheck):
            call = item.check.draw(inputs, np.random.default_rng(0))
            yield from (NameUse("mistake", name) for name, _ in call.mistakes if name)
            yield from (NameUse("reading", name) for name, _ in call.correct if name)


def _list_answer_names(answer: Answer, rubric_mistakes: Collection[str]) -> Iterator[NameUse]:
    mistakes = {*answer.mistakes, *rubric_mistakes}
    variants = [name for name, _ in answer.variants if name and name not in mistakes]
    misspelled = [
        name
        for name in variants
        if difflib.get_close_matches(name, answer.mistakes, 1, MISSPELLING_SIMILARITY)
    ]
    readings = [*answer.readings, *(name for name in variants if name not in misspelled)]
    yield from (NameUse("mistake", name) for name in [*answer.mistakes, *misspelled])
    yield from (NameUse("reading", name, siblings=frozenset(readings)) for name in readings)
