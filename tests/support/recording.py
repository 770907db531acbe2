"""Records one program in the real sandbox, without grading it."""

import json

from autograder.execution.preload import find_preload_modules
from autograder.execution.program_runner import RUN_ENTRY
from autograder.model.limits import Limits
from autograder.trace.parse import parse_runs
from tests.support.grading import encode_files


def make_code_cell(source, *tags, execution_count=None):
    return {
        "cell_type": "code",
        "source": source,
        "metadata": {"tags": tags},
        "execution_count": execution_count,
        "outputs": [{"output_type": "stream", "name": "stdout", "text": "stored output 987.654"}],
    }


def serialize_notebook(cells):
    """Return a notebook of `cells`, each of which is a cell or the source of a code cell."""
    cells = [make_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def record_program(grader, files, **job_overrides):
    """Return the `Run` of the first of `files`."""
    files = encode_files(files)
    program = next(iter(files))
    job = {
        "program": program,
        "is_notebook": program.endswith(".ipynb"),
        "cell_order": "document",
        "argv": [],
        "stdin": None,
        "data_files": [],
        "entropy": 1,
        "salt": None,
        "pictures": "none",
        "largest_array": 50_000,
        "cpu_seconds": 20,
        "grace_seconds": 1.5,
        "output_bytes": 1 << 22,
    }
    sandbox = grader.worker.sandbox
    sandbox.preload(find_preload_modules(files, []))
    return parse_runs([sandbox.run(RUN_ENTRY, job | job_overrides, files, Limits())])
