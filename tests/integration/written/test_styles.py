"""Frames and fonts from outside the basic LaTeX packages. Each skips where its package is missing."""

import subprocess

import pytest

from tests.support.written_answers import find_bundled_answers

FRAMES = {
    "tcolorbox": r"\begin{tcolorbox}[title=Answer] $w = 0.4$ \end{tcolorbox}",
    "empheq": r"\begin{empheq}[box=\fbox]{align} w &= 2/5 \\ &= 0.4 \end{empheq}",
    "mathtools": r"\begin{align} w &= 2/5 \\ \Aboxed{&= 0.4} \end{align}",
    "mdframed": r"\begin{mdframed} $w = 0.4$ \end{mdframed}",
    "fancybox": r"\shadowbox{$w = 0.4$}",
    "tikz": r"\tikz\node[draw, rounded corners]{$w = 0.4$};",
}
VECTORS = r"""(a) \[\boxed{e_1 = \big(1, 2, 3\big), e_2 = \Big[4, 5, 6\Big],
e_3 = \bigg(\frac12\bigg)\begin{pmatrix}14\\16\\18\end{pmatrix}}\]"""


@pytest.fixture
def read_with_package(compile_latex, read_pdf):
    def compile_and_read(package, source, options=""):
        if subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
            pytest.skip(f"the LaTeX package {package} is not installed")
        try:
            return read_pdf(compile_latex(source, preamble=rf"\usepackage[{options}]{{{package}}}"))
        except subprocess.CalledProcessError as error:
            if b".tex' not found" in error.stdout or b".sty' not found" in error.stdout:
                pytest.skip(f"a file that {package} needs is not installed")
            raise

    return compile_and_read


@pytest.mark.parametrize("package", FRAMES)
def test_a_frame_is_a_box(read_with_package, package):
    answer = find_bundled_answers(q1=read_with_package(package, "(a) " + FRAMES[package]))["q1.weight"]
    assert (answer.is_certain, answer.values) == (True, 0.4)


@pytest.mark.parametrize(
    ("package", "options"), [("fourier", ""), ("newtxmath", ""), ("mathdesign", "charter")]
)
def test_large_brackets_parse_in_each_font(read_with_package, package, options):
    answer = find_bundled_answers(q2=read_with_package(package, VECTORS, options))["q2.eigenvectors"]
    assert answer.is_certain
    assert answer.values.tolist() == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]


def test_an_oval_is_a_box(read_with_package):
    found = find_bundled_answers(
        q1=read_with_package("fancybox", r"(a) \ovalbox{$w = 0.4$} \par (b) \Ovalbox{MSE = 3.2}")
    )
    assert [(answer.is_certain, answer.values) for answer in found.values()] == [(True, 0.4), (True, 3.2)]


def test_a_shaded_row_is_no_box(read_with_package):
    row = r"(a) \begin{tabular}{cc}\rowcolor[gray]{0.9} $w = 0.5$ & first try\end{tabular}"
    assert not find_bundled_answers(q1=read_with_package("colortbl", row))["q1.weight"].is_certain


def test_thick_rules_that_only_touch_make_a_box(read_pdf, compile_latex):
    boxes = r"\setlength\fboxrule{1.2pt}" + r"\par\fbox{$w = 0.4$}\vspace{2.37pt}" * 20
    assert len(read_pdf(compile_latex(boxes)).pages[0].boxes) == 20
