"""Reads the code of a script, a live script or an Octave notebook."""

import io
import json
import zipfile
from xml.etree import ElementTree

from autograder.guest.recorder.notebook import CELL_MARKER, get_cell_source, list_cells

_WORD_NAMESPACE = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK_TAG = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def read_source(content: bytes, is_notebook: bool) -> str:
    """Return the code in `content`. A notebook's cells follow markers, as in a Python notebook's source."""
    if zipfile.is_zipfile(io.BytesIO(content)):
        return _read_live_script(content)
    text = content.decode("utf-8-sig", errors="replace")
    if not is_notebook:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    cells = list_cells(json.loads(text))
    sources = (get_cell_source(cell) if cell.get("cell_type") == "code" else "" for cell in cells)
    return "\n".join(f"{CELL_MARKER}{number}\n{source}" for number, source in enumerate(sources, 1))


def _read_live_script(content: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        document = ElementTree.fromstring(archive.read("matlab/document.xml"))
    for fallback in list(document.iter(_FALLBACK_TAG)):
        fallback.clear()
    code_style = f"{_WORD_NAMESPACE}pPr/{_WORD_NAMESPACE}pStyle[@{_WORD_NAMESPACE}val='code']"
    return "\n".join(
        "".join(text.text or "" for text in paragraph.iter(f"{_WORD_NAMESPACE}t"))
        for paragraph in document.iter(f"{_WORD_NAMESPACE}p")
        if paragraph.find(code_style) is not None
    )
