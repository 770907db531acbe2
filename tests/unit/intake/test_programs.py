"""Programs are recognized by content, whatever their suffix or encoding."""

import json
from importlib.util import decode_source

import pytest

from autograder.intake import FileSpec, resolve_files
from autograder.intake.programs import is_notebook, normalize_program
from tests.support.grading import encode_files

SCRIPT = "import numpy as np\r\nprint('5 \u00b5m')  # caf\u00e9\r\n"
ANY_NAME = {"program": FileSpec("*", code=True, several=True), "report": FileSpec("report.pdf")}
LAYOUT = {"program": FileSpec("q3/fit.py", code=True), "q1": FileSpec("q1/q1.pdf")}


def make_notebook_json(code, language="python"):
    cells = [{"cell_type": "future"}, {"cell_type": "code", "source": code}]
    return json.dumps({"metadata": {"kernelspec": {"language": language}}, "cells": cells, "nbformat": 4})


def match_program(files, file_specs=ANY_NAME):
    return resolve_files(encode_files(files), file_specs)["program"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("header", ["", "# coding: utf-8", "#!python\n# -*- coding: mbcs -*-", "# coding={}"])
def test_normalized_program_decodes_to_the_original(encoding, header):
    content = f"{header.format(encoding)}\n{SCRIPT}".encode(encoding)
    lines = decode_source(normalize_program(content)).splitlines()
    assert lines[header.count("\n") + 1 :] == SCRIPT.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("path", ["hw.py", "hw.ipynb", "hw.txt", "hw", "hw.py.txt", "hw.ipynb.json"])
@pytest.mark.parametrize("text", [SCRIPT, make_notebook_json(SCRIPT)], ids=["script", "notebook"])
def test_program_is_found_under_any_text_suffix(text, path, encoding):
    content = text.encode(encoding)
    match = match_program({path: content, "README": SCRIPT + "#", "data.txt": "1 2"})
    assert (match.paths, match.exact, match.unused_paths) == ((path,), True, ())
    assert is_notebook(path, content) == (text != SCRIPT)


@pytest.mark.parametrize(
    ("path", "content", "is_code"),
    [
        ("hw.pdf", "%PDF-1.4", False),
        ("report.pdf", "%PDF-1.4", False),
        ("hw.html", "<html>", False),
        ("hw.ipynb", "<!DOCTYPE html>", True),
        ("hw.py", r"{\rtf1 print(1)}", True),
        ("hw.ipynb", make_notebook_json("x = 1;", "julia"), True),
        ("hw.ipynb", make_notebook_json(SCRIPT)[:-9], True),
        ("hw.jl", "x = 1;", True),
        ("hw.txt", f"Here is my code:\n{SCRIPT}", True),
    ],
)
def test_unrunnable_work_is_reported_with_a_reason(path, content, is_code):
    match = match_program({path: content})
    assert (match.paths, match.ambiguous_paths, match.exact) == ((), (path,), is_code)
    assert "cannot be run" in match.reason


def test_document_for_another_question_is_not_code():
    match = match_program({"q1/q1.pdf": "%PDF-1.4"}, LAYOUT)
    assert (match.paths, match.ambiguous_paths) == ((), ())


def test_other_code_beside_a_program_is_unused():
    files = {"q2.py": SCRIPT, "copy.txt": SCRIPT, "q2.html": "<html>", "q3.m": "x = 1;", "q4.txt": "print(4)"}
    assert (match_program(files).paths, match_program(files).unused_paths) == (("q2.py",), ("q3.m", "q4.txt"))


def test_module_with_lazy_imports_is_not_the_program():
    files = {
        "q3/fit.py": "lazy import numpy\ndef fit(): return 1",
        "q3/go.py": "lazy from fit import fit\nfit()",
    }
    assert match_program(files, LAYOUT).paths == ("q3/go.py",)
