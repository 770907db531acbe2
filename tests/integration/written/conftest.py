import shutil
import subprocess

import pytest

from autograder.sandbox import Sandbox
from autograder.written import extract_document


@pytest.fixture(scope="session")
def pdf_sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def read_pdf(pdf_sandbox):
    return lambda content: extract_document(pdf_sandbox.run, content)


@pytest.fixture(scope="session")
def compile_latex(tmp_path_factory):
    """A function that compiles a PDF with one page for each LaTeX source."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")

    def compile_pages(*pages, preamble=""):
        directory = tmp_path_factory.mktemp("latex")
        (directory / "a.tex").write_text(
            rf"\documentclass{{article}}\usepackage{{amsmath,amssymb,color}}{preamble}\begin{{document}}"
            + "\n\\newpage\n".join(pages)
            + r"\end{document}"
        )
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
        subprocess.run(command, cwd=directory, capture_output=True, check=True, timeout=120)
        return (directory / "a.pdf").read_bytes()

    return compile_pages
