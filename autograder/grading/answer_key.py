"""The rubric's answers, as plain data."""

from typing import Any

from autograder.grading.scoring import to_json
from autograder.model.answer import Inputs
from autograder.rubric.assignment import Assignment
from autograder.rubric.model import RubricItem
from autograder.trace.run import VISIBLE


def build_answer_key(assignment: Assignment) -> dict[str, Any]:
    inputs = assignment.get_inputs(VISIBLE)
    overview = getattr(assignment.reference, "overview", None)
    return {
        "title": assignment.rubric.title,
        "items": {item.id: to_json(_build_entry(item, inputs)) for item in assignment.rubric.items},
        "overview": to_json(overview(inputs)) if overview else {},
    }


def _build_entry(item: RubricItem, inputs: Inputs) -> dict[str, Any]:
    entry: dict[str, Any] = {"title": item.title, "points": item.points, "model_answer": item.model_answer}
    if name := dict(item.check.list_functions()).get("answer"):
        shaped = item.check.summarize_answer
        values = inputs.get_correct_values(name)
        entry["answer"] = shaped(values[0][1])
        entry["readings"] = {reading: shaped(value) for reading, value in values if reading}
        entry["mistakes"] = {
            mistake: shaped(value) for mistake, value in inputs.get_answer(name).mistakes.items()
        }
    return entry
