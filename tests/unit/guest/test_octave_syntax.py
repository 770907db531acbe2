"""MATLAB source is split and rewritten without moving a line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.guest.octave.instrument import FileInstrumenter, Instrumentation
from autograder.guest.octave.syntax import join_tokens, split_statements
from autograder.intake import FileSpec, resolve_files
from tests.support.grading import encode_files


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a = b'; c = 'x;%'; % d'", ["a = b'", "c = 'x;%'"]),
        ("a = [b' 'c,d'; 1 2]", ["a = [b' 'c,d'; 1 2]"]),
        ("if a, b = x(end), else c, end", ["if a", "b = x(end)", "else", "c", "end"]),
        ("hold on; title 'a, b'", ["hold on", "title 'a, b'"]),
        ("%{\nx = 1\n%}\ny = 2", ["y = 2"]),
    ],
)
def test_statements_are_split(source, expected):
    assert [join_tokens(s.tokens).strip() for s in split_statements(source) if s.tokens] == expected


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("[1.5 -2; 3 4]'", "literal"),
        ("-0.5", "literal"),
        ("y", "copy"),
        ("44 / 3", "operation"),
        ("f(y)", "call"),
    ],
)
def test_value_origin_is_described(value, kind):
    shared = Instrumentation(set())
    FileInstrumenter(shared, "a.m", "/a.m", f"y = 1;\nx = {value};").build_files("a")
    assert (shared.sites[-1].line, shared.sites[-1].expression.kind) == (2, kind)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"x=()[]{}',;\n +\"", "disp", "rand", "end", "for ", "...\n", "%"]), max_size=30
    )
)
def test_any_text_keeps_its_line_count(pieces):
    source = "".join(pieces)
    code = FileInstrumenter(Instrumentation(set()), "a.m", "/a.m", source).build_files("a")["a"]
    assert code.count("\n") <= source.count("\n") + 2


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.m": "f(1)", "f.m": "function f(x)\nend", "submit.m": "function submit\nend"}, ("a.m",)),
        ({"main.m": "part1\nrun('part2.m')", "part1.m": "x = 1;", "part2.m": "y = 1;"}, ("main.m",)),
        ({"hw.m": "function hw\nf(1)", "f.m": "function f(x)\nend"}, ("hw.m",)),
    ],
)
def test_programs_are_told_from_function_files(files, expected):
    file_specs = {"program": FileSpec("*", code=True, several=True)}
    assert resolve_files(encode_files(files), file_specs)["program"].paths == expected


@pytest.mark.parametrize("accepts_matlab", [False, True])
def test_matlab_suffix_is_exact_only_if_accepted(accepts_matlab):
    file_specs = {"program": FileSpec("q3/fit.py", code=True, accepts_matlab=accepts_matlab)}
    match = resolve_files({"q3/fit.m": b"x = 1;"}, file_specs)["program"]
    assert (match.paths, match.exact) == (("q3/fit.m",), accepts_matlab)


STARTER = {"fit.py": b"import numpy as np\nx = np.ones(3)  # Your code here.\n", "fit.m": b"x = ones(3);"}
SEVERAL = FileSpec("*", code=True, several=True, accepts_matlab=True)
SINGLE = FileSpec("fit.py", code=True, accepts_matlab=True)


@pytest.mark.parametrize(
    ("spec", "files", "paths", "unused_paths"),
    [
        (SINGLE, STARTER | {"fit.m": "y = 2;"}, ("fit.m",), ()),
        (SINGLE, STARTER | {"fit.py": "print(2)"}, ("fit.py",), ()),
        (SINGLE, STARTER, ("fit.py",), ()),
        (
            SINGLE,
            {"fit.py": "# A name\r\nimport numpy as np\r\nx = np.ones(3)", "a.m": "y = 2;"},
            ("a.m",),
            (),
        ),
        (SINGLE, {"fit.py": "print(2)", "fit.m": "y = 2;"}, ("fit.py",), ("fit.m",)),
        (SINGLE, {"convert.py": "print(2)", "fit.m": "y = 2;"}, ("fit.m",), ("convert.py",)),
        (SEVERAL, {"fit.py": "print(2)", "fit.m": "y = 2;"}, ("fit.m", "fit.py"), ()),
        (SEVERAL, {"a.py": "import fit\nprint(2)", "fit.m": "y = 2;"}, ("a.py", "fit.m"), ()),
    ],
)
def test_programs_are_chosen_among_two_languages(spec, files, paths, unused_paths):
    match = resolve_files(encode_files(files), {"program": spec}, STARTER)["program"]
    assert (match.paths, match.unused_paths, match.exact) == (paths, unused_paths, True)
