"""Every page of boxes.yaml is typeset by pdflatex and read in the sandbox."""

from pathlib import Path

import numpy as np
import pytest
import yaml

from autograder.written import ExtractedPdf
from tests.support.written_answers import find_bundled_answers

CASES = yaml.safe_load(Path(__file__).with_name("boxes.yaml").read_bytes())


@pytest.fixture(scope="module", params=["", r"\usepackage{mathptmx}"], ids=["modern", "times"])
def pages(request, compile_latex, read_pdf):
    sources = [source for cases in CASES.values() for source in cases]
    extracted_pages = []
    for start in range(0, len(sources), 50):
        extracted_pages += read_pdf(compile_latex(*sources[start : start + 50], preamble=request.param)).pages
    return dict(zip(sources, extracted_pages, strict=True))


@pytest.mark.parametrize(("file", "source"), [(file, source) for file in CASES for source in CASES[file]])
def test_page_gives_expected_answers(pages, file, source):
    found = find_bundled_answers(**{file: ExtractedPdf(pages=(pages[source],))})
    for item, expected in CASES[file][source].items():
        answer = found[item]
        likely = isinstance(expected, dict)
        expected = expected["likely"] if likely else expected
        assert (answer.is_certain, answer.is_likely) == (expected is not None and not likely, likely), answer
        assert bool(answer.review_reason) != answer.is_certain
        if expected is not None:
            np.testing.assert_allclose(answer.values, expected, rtol=0, atol=1e-8, err_msg=answer.text)
