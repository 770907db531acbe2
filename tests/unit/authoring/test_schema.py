import json
import re
from typing import get_args

import jsonschema
import pytest

from autograder.authoring.bundled import copy_bundled, list_bundled_names
from autograder.authoring.schema import build_rubric_schema
from autograder.checks.band import BandCheck
from autograder.checks.call import CallCheck
from autograder.checks.custom import AnyComparisonCheck
from autograder.checks.layout import LayoutCheck
from autograder.checks.manual import ManualCheck
from autograder.checks.pytest_check import PytestCheck
from autograder.rubric.document import YamlDocument
from autograder.rubric.model import Rubric, RubricFile, RubricItem, RunLimits, RunSettings, Verification
from tests.support.doc_examples import PAGES


@pytest.mark.parametrize("name", list_bundled_names())
def test_schema_accepts_bundled_rubrics_and_rejects_unknown_keys(name, tmp_path):
    copy_bundled(name, tmp_path)
    rubric = YamlDocument(tmp_path / "rubric.yaml").content
    validator = jsonschema.Draft202012Validator(json.loads(build_rubric_schema()))
    validator.validate(rubric)
    rubric["items"][0]["check"]["rtl"] = 1
    assert not validator.is_valid(rubric)


@pytest.mark.parametrize(
    ("pages", "models"),
    [
        ("rubric.md", [Rubric, RubricFile, RubricItem, RunLimits, RunSettings, Verification]),
        ("checks.md plots.md", [*get_args(AnyComparisonCheck), BandCheck, LayoutCheck, ManualCheck]),
        ("testing-code.md", [CallCheck, PytestCheck]),
    ],
)
def test_every_key_is_documented(pages, models):
    text = "".join((PAGES / page).read_text() for page in pages.split())
    keys = {key for model in models for key in model.model_fields}
    assert {key for key in keys if not re.search(rf"`(\w+\.)?{key}\b", text)} == set()
