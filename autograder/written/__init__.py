"""Extracts final answers from the boxes of typeset PDFs and from a typed answer sheet."""

from autograder.written.answer import WrittenAnswer
from autograder.written.document import ExtractedPdf, extract_document, render_page
from autograder.written.spec import WrittenAnswerSpec
lazy from autograder.written.find import find_answers

__all__ = [
    "ExtractedPdf",
    "WrittenAnswer",
    "WrittenAnswerSpec",
    "extract_document",
    "find_answers",
    "render_page",
]
