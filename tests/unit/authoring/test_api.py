import re

from autograder import api
from tests.support.grading import ROOT


def test_every_exported_name_is_documented():
    page = (ROOT / "docs/author/api.md").read_text()
    assert set(api.__all__) - set(re.findall(r"`(\w+)[`(]", page)) == set()
