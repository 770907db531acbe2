import re

import pytest

from autograder.authoring.labels import read_labels
from autograder.model.errors import UsageError
from autograder.rubric.document import YamlDocument
from autograder.rubric.model import Rubric
from tests.support.grading import ROOT, apply_replacements

MINIMAL = ROOT / "assignments/minimal"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("s002:", "s02:", "line 4: `s02` is not a sample. Did you mean `s002`?"),
        ("{variance: pasted", "{varaince: pasted", "line 5: `varaince` is not an item's id"),
        ("standardise: wrong", "standardise: wrnog", "Did you mean `wrong`?"),
        ("s001: {}", "s001: passed", "line 3: write this as"),
    ],
)
def test_invalid_labels_are_rejected(tmp_path, old, new, message):
    rubric = Rubric.model_validate(YamlDocument(MINIMAL / "rubric.yaml").content)
    labels_path = tmp_path / "labels.yaml"
    labels_path.write_text(apply_replacements((MINIMAL / "labels.yaml").read_text(), (old, new)))
    with pytest.raises(UsageError, match=re.escape(message)):
        read_labels(labels_path, rubric, ["s001", "s002", "s003"])
