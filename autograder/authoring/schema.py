"""The rubric's JSON Schema."""

import json

from pydantic.json_schema import GenerateJsonSchema

from autograder.rubric.model import Rubric


def build_rubric_schema() -> str:
    """Return the rubric's JSON Schema as indented JSON."""
    return json.dumps({"$schema": GenerateJsonSchema.schema_dialect, **Rubric.model_json_schema()}, indent=1)
