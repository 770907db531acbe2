import json
from types import SimpleNamespace

import pytest

from autograder.written.document import parse_document


@pytest.mark.parametrize(
    "record",
    [
        {"pages": [{"text": "\ufffc", "boxes": []}]},
        {
            "pages": [
                {
                    "text": "\ufffc",
                    "boxes": [{"glyphs": [["1", 0, 0, 1, 1, 0, 0]], "rules": [], "clean": True}],
                }
            ]
        },
        {"pages": 3},
        [],
    ],
)
def test_records_are_validated(record):
    assert "damaged" in parse_document(SimpleNamespace(records=json.dumps(record).encode())).problem
