import pytest

from autograder.checks.source_usage import UnreadableSource, find_usage
from tests.support.grading import encode_files, make_notebook


def find_construct(source, construct, **helpers):
    files = encode_files({"work.py": source} | {f"{name}.py": text for name, text in helpers.items()})
    return find_usage(files, ["work.py"], "f").find_construct(construct)


@pytest.mark.parametrize(
    ("source", "construct"),
    [
        ("def f(x):\n    for a in x: g(a)", "loop"),
        ("def f(x): return [a for a in x]", "loop"),
        ("def g(x):\n    while x: x -= 1\ndef f(x): return g(x)", "while"),
        ("import numpy as n\ndef f(x): return n.polyfit(x)", "np.polyfit"),
        ("from numpy import polyfit as p\ndef f(x): return p(x)", "numpy.polyfit"),
        ("from numpy import *\ndef f(x): return polyfit(x)", "np.polyfit"),
        ("import numpy\np = numpy.polyfit\ndef f(x): return p(x)", "np.polyfit"),
        ("import numpy\ndef f(x):\n    n = numpy\n    return getattr(n, 'polyfit')(x)", "np.polyfit"),
        ("from scipy.integrate import quad as f", "scipy.integrate"),
        ("import helper\ndef f(x): return helper.g(x)", "for"),
        ("def f(x): return x.sort()", ".sort"),
        ("def f(x): return sorted(x)", "sorted"),
        ("def f(x): return f(x - 1)", "recursion"),
        ("def f(x): return g(x)\ndef g(x): return f(x)", "recursion"),
        ("f = lambda x: x @ x", "@"),
    ],
)
def test_uses_are_found(source, construct):
    assert find_construct(source, construct, helper="def g(x):\n    for a in x: print(a)").is_certain


@pytest.mark.parametrize(
    ("source", "construct"),
    [
        ("def f(x): return x + 1\nfor a in range(3): print(f(a))", "loop"),
        ("def f(x):\n    for a in x: g(a)\ndef f(x): return x + 1", "loop"),
        ("import numpy as np\ndef f(x):\n    'No np.polyfit'\n    return x + 1\nnp.polyfit(1)", "np.polyfit"),
        ("from numpy import *\ndef polyfit(x): return -x\ndef f(x): return polyfit(x)", "np.polyfit"),
        ("def f(x):\n    sum = x\n    return sum", "sum"),
        ("y = [a for a in z]\ndef f(y): return -y", "loop"),
        ("def g(x): return -x\ndef f(x): return g(g(x))", "recursion"),
    ],
)
def test_unrelated_code_is_ignored(source, construct):
    assert find_construct(source, construct) is None


def test_indirect_uses_are_uncertain():
    assert not find_construct("import numpy as np\ndef f(x): return np.vectorize(g)(x)", "loop").is_certain
    assert not find_construct(
        "import numpy as np\ndef f(x): return np.ma.polyfit(x)", "np.polyfit"
    ).is_certain
    assert find_usage({"work.py": b"def f(x): return eval(x)"}, ["work.py"], "f").dynamic_use


def test_notebook_lines_are_those_of_its_runs():
    notebook = make_notebook("%matplotlib inline", "%%time\ndef f(x):\n    while x: pass").encode()
    assert find_usage({"a.ipynb": notebook}, ["a.ipynb"], "f").find_construct("loop").line == 6


def test_stubs_and_invalid_programs_have_no_usage():
    assert find_usage({"a.py": b"def f(x):\n    'Doc'\n    raise NotImplementedError"}, ["a.py"], "f") is None
    with pytest.raises(UnreadableSource, match="not valid Python"):
        find_usage({"a.py": b"def f(x:"}, ["a.py"], "f")
