"""The file name, placeholders and limits that the PDF reader and the host's validation share."""

DOCUMENT_NAME = "document.pdf"
"""The name of the student's PDF in the sandbox."""

BOX_PLACEHOLDER = "\ufffc"
"""Stands for each box in a page's text."""
UNKNOWN_GLYPH = "\ufffd"

MAX_PAGES = 60
MAX_BOXES = 200
MAX_BOXED_GLYPHS = 6000
"""For the glyphs and rules of all boxes together."""
MAX_GLYPHS_PER_BOX = 500
"""A frame with more glyphs holds a paragraph, not an answer."""
