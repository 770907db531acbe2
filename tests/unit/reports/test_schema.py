"""To update the published schema: python -m tests.unit.reports.test_schema > docs/report.schema.json"""

import json
from pathlib import Path

from autograder.model.report import Report


def generate_schema():
    generated = Report.model_json_schema(mode="serialization")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **generated}


def test_the_published_schema_is_the_models():
    published = Path(__file__).parents[3] / "docs" / "report.schema.json"
    assert json.loads(published.read_text()) == generate_schema(), __doc__


if __name__ == "__main__":
    print(json.dumps(generate_schema(), indent=1))
