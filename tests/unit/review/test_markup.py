import json

import pytest
from bs4 import BeautifulSoup

from autograder.guest.recorder.notebook import parse_notebook
from autograder.review.markup import MAX_MARKUP_LENGTH, highlight_lines, render_markdown
from autograder.review.notebooks import render_cells
from autograder.review.problems import find_section, get_problem
from tests.support.synthetic_reports import make_item


def parse_markdown(text):
    return BeautifulSoup(render_markdown(text, {"fig.png": "files/a.png"}.get), "html.parser")


def render_notebook(notebook):
    return render_cells(json.dumps(notebook), lambda source: None)


@pytest.mark.parametrize(
    "text",
    [
        "So $ a_1 * b_2 < c $.",
        "So $$a_1$$ holds.",
        "$$\na_1\n$$",
        r"So \(a_1\).",
        r"\[a_1\]",
        r"\begin{align*}a_1 &= 2\end{align*}",
        r"$$\begin{eqnarray}a_1 &=& 2\end{eqnarray}$$",
        "| x |\n|---|\n| $a_1$ |",
    ],
)
def test_each_notation_for_formulas_becomes_mathml(text):
    assert parse_markdown(text).select_one("math msub").text == "a1"


@pytest.mark.parametrize("latex", [r"\frac{1}{<b>", "{" * 5000])
def test_formula_that_cannot_be_converted_shows_its_source(latex):
    assert parse_markdown(f"${latex}$").code.text == latex


def test_only_embedded_and_submitted_images_are_loaded():
    url = "data:image/png;base64," + "A" * 2 * MAX_MARKUP_LENGTH
    page = parse_markdown(f"![]({url}) ![](fig.png) <img src='//host.invalid/a.png'> ![](../answers)")
    assert [image.get("src") for image in page.select("img")] == [url, "files/a.png", None, None]


def test_markup_cannot_run_scripts_or_pose_as_the_app():
    page = parse_markdown(
        '<script>x</script><style>*{}</style><form><button data-command="giveFull">a</button></form>'
        '<div id="alert" class="callout" style="color:red" onclick="x" data-command="giveFull">b</div>\n\n'
        '[c](#item=a) <a href="javascript:x">d</a> <math href="javascript:x"><mi>e</mi></math>'
    )
    assert {tag.name for tag in page.find_all()} == {"div", "p", "a", "math", "mi"}
    assert {name for tag in page.find_all() for name in tag.attrs} == {"target", "rel"}


def test_oversized_markdown_is_shown_as_text():
    assert parse_markdown("<div>" * 20_000).pre.text == "<div>" * 20_000


def test_highlighting_keeps_line_numbers():
    lines = highlight_lines('\n\nx = """a\r\n<b>"""\n\ny', "main.py")
    assert [line.striptags() for line in lines] == ["", "", 'x = """a', '<b>"""', "", "y"]


def test_cell_lines_are_numbered_as_the_grader_cites_them():
    kinds = [("markdown", "a\r\nb\n"), ("unknown", None), ("code", ["x = 1\n", "y = 2"]), ("code", "z")]
    notebook = {"cells": [{"cell_type": kind, "source": source} for kind, source in kinds]}
    expected = [cell.first_line for cell in parse_notebook(json.dumps(notebook).encode()).cells]
    assert [cell.first_line for cell in render_notebook(notebook) if cell.prose is None] == expected


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ({"text": ["<b>\ud800"]}, "<pre>&lt;b&gt;?</pre>"),
        ({"traceback": ["\x1b[31mError\x1b[0m"]}, "<pre>Error</pre>"),
        ({"data": {"text/html": "<script>x</script>", "text/plain": "Plot"}}, "<pre>Plot</pre>"),
        ({"data": {"text/html": "<table><tr><td>1</table>"}}, "<td>1</td>"),
        ({"data": {"text/latex": "$x$"}}, "<mi>x</mi>"),
        ({"data": {"image/png": 'A"B\n'}}, 'src="data:image/png;base64,A&#34;B"'),
        ({"data": {"image/svg+xml": "<svg/>"}}, "data:image/svg+xml;base64,PHN2Zy8+"),
    ],
)
def test_stored_output(output, expected):
    [cell] = render_notebook({"cells": [{"cell_type": "code", "source": "", "outputs": [output]}]})
    assert expected in cell.stored_outputs[0]


def test_format_3_notebook():
    cells = [{"cell_type": "heading", "level": 2, "source": ["Title"], "metadata": {}}]
    notebook = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells}]}
    assert "<h2>Title</h2>" in render_notebook(notebook)[0].prose


@pytest.mark.parametrize("text", ["{", "[]", '{"cells": [1]}', '{"worksheets": 1}', "[" * 100_000])
def test_damaged_notebook_has_no_cells(text):
    assert render_cells(text, lambda source: None) is None


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (make_item("q2.approximation"), (2, None)),
        (make_item("3b"), (3, "b")),
        (make_item("proof"), (None, None)),
        (make_item("q2.a", staff={"problem": 4, "part": "c"}), (4, "c")),
    ],
)
def test_problem_of_an_item(item, expected):
    assert get_problem(item) == expected


@pytest.mark.parametrize(
    ("problem", "part", "expected"), [(2, None, 2), (2, "b", 3), (2, "e", 2), (5, "b", None)]
)
def test_section_of_a_problem(problem, part, expected):
    sections = ["## Problem 1\n(a) x", "(b) y", "**Problem 2**\n(a) z", "(b) w"]
    assert find_section(sections, problem, part) == expected
