"""PDFs that need no LaTeX."""

import io

import pypdfium2 as pdfium

from tests.support.grading import ROOT


def read_fixture_pdf(name):
    return (ROOT / "tests/fixtures/pdfs" / name).read_bytes()


def make_blank_pdf(page_count):
    document, content = pdfium.PdfDocument.new(), io.BytesIO()
    for _ in range(page_count):
        document.new_page(612, 792)
    document.save(content)
    return content.getvalue()


def make_scanned_pdf(content):
    scan = io.BytesIO()
    pdfium.PdfDocument(content)[0].render().to_pil().save(scan, "PDF")
    return scan.getvalue()
