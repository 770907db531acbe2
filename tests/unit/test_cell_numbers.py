import json

import pytest

from autograder.guest.octave.sources import read_source
from autograder.guest.recorder.notebook import parse_notebook
from autograder.trace.run import Run

CELLS = [("markdown", "A title"), ("code", "a = 1"), ("markdown", "Text"), ("code", "b = 2\nc = 3")]
NOTEBOOK = json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in CELLS]}).encode()


@pytest.mark.parametrize(
    "text", [parse_notebook(NOTEBOOK).text, read_source(NOTEBOOK, is_notebook=True)], ids=["python", "octave"]
)
def test_location_counts_cells_of_every_type(text):
    line = text.split("\n").index("c = 3") + 1
    assert Run(sources={"a.ipynb": text}).format_location("a.ipynb", line) == "a.ipynb, cell 4, line 2"
