"""Edits the code of scripts and notebooks in place, and leaves all other text as it is."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from autograder.guest.recorder.notebook import list_cells, parse_notebook
from autograder.intake.programs import inspect_sources, is_notebook
from autograder.rubric.source_files import parse_source
from autograder.tables.decode import decode_text


class CodeBlock(NamedTuple):
    """A script, or one code cell of a notebook."""

    path: str
    cell_number: int | None
    """The position among all of the notebook's cells, from 1. None for a script."""
    text: str
    tree: ast.Module

    def get_span(self, node: Any) -> tuple[int, int]:
        """Return the offsets in `text` at which `node` starts and ends."""
        lines = self.text.split("\n")

        def get_offset(line: int, byte_column: int) -> int:
            previous_length = sum(len(text) + 1 for text in lines[: line - 1])
            return previous_length + len(lines[line - 1].encode()[:byte_column].decode())

        return get_offset(node.lineno, node.col_offset), get_offset(node.end_lineno, node.end_col_offset)


class CodeEdit(NamedTuple):
    """Replaces `block.text[start:end]` with `replacement`."""

    block: CodeBlock
    start: int
    end: int
    replacement: str

    @property
    def sort_key(self) -> tuple[str, int, int]:
        return self.block.path, self.block.cell_number or 0, self.start

    @property
    def location(self) -> str:
        cell = f", cell {self.block.cell_number}" if self.block.cell_number else ""
        return f"{self.block.path}{cell}, line {self.block.text.count('\n', 0, self.start) + 1}"


def iterate_code_blocks(files: Mapping[str, bytes]) -> Iterator[CodeBlock]:
    """Yield each script and code cell in `files` that is valid Python. Test files are left out."""
    for path, source in inspect_sources(files).items():
        if source.obstacle or source.is_support:
            continue
        texts: dict[int | None, str] = {None: re.sub(r"\r\n?", "\n", decode_text(files[path]))}
        if is_notebook(path, files[path]):
            texts = {cell.number: cell.source for cell in parse_notebook(files[path]).cells}
        for cell_number, text in texts.items():
            if tree := parse_source(text):
                yield CodeBlock(path, cell_number, text, tree)


def apply_edits(files: Mapping[str, bytes], edits: Iterable[CodeEdit]) -> dict[str, bytes]:
    """Return `files` with `edits`, which must not overlap."""
    texts: dict[tuple[str, int | None], str] = {}
    for block, start, end, replacement in sorted(edits, key=lambda edit: edit.start, reverse=True):
        text = texts.get((block.path, block.cell_number), block.text)
        texts[block.path, block.cell_number] = text[:start] + replacement + text[end:]
    edited = dict(files)
    for (path, cell_number), text in texts.items():
        edited[path] = _replace_cell(edited[path], cell_number, text) if cell_number else text.encode()
    return edited


def _replace_cell(content: bytes, cell_number: int, text: str) -> bytes:
    document = json.loads(decode_text(content))
    cell = list_cells(document)[cell_number - 1]
    cell["source" if "source" in cell else "input"] = text
    return json.dumps(document, indent=1).encode()
