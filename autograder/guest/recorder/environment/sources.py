"""Answers questions about the student's source text around a running line.

The text of a notebook is not valid Python, so these functions scan lines and build no syntax tree.
"""

import re
import sys
from collections.abc import Iterator
from types import FrameType

from autograder.guest.recorder.trace_writer import TraceWriter

_STRING_OR_COMMENT = re.compile(r"""#.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")


class StudentSources:
    def __init__(self, writer: TraceWriter) -> None:
        """Keep a copy of each source text that `writer` records."""
        self._writer = writer
        self.texts: dict[str, str] = {}
        self._lines: dict[str, list[str]] = {}
        write_source = writer.write_source

        def keep_and_write_source(file: str, text: str) -> None:
            self.texts[file] = text
            self._lines.pop(file, None)
            write_source(file, text)

        writer.write_source = keep_and_write_source  # type: ignore[method-assign]

    def get_lines(self, file: str) -> list[str]:
        """Return the lines of `file` without string literals and comments."""
        if file not in self._lines:
            self._lines[file] = _STRING_OR_COMMENT.sub("", self.texts.get(file, "")).split("\n")
        return self._lines[file]

    def get_line(self, location: tuple[str, int]) -> str:
        """Return the line at `location` without string literals and comments, or "" if it is unknown."""
        file, line_number = location
        return "".join(self.get_lines(file)[line_number - 1 : line_number])

    def has_match(self, pattern: str) -> bool:
        """Return whether any loaded student code matches the regular expression `pattern`."""
        return any(re.search(pattern, "\n".join(self.get_lines(file))) for file in self.texts)

    def is_student_frame(self, frame: FrameType | None) -> bool:
        """Return whether `frame` runs student code."""
        return frame is not None and frame.f_code.co_filename in self._writer.student_files

    def is_handled(self, clause_pattern: str) -> bool:
        """Return whether a running student line has an exception handler that matches `clause_pattern`."""
        frame: FrameType | None = sys._getframe(1)
        while frame is not None:
            if self.is_student_frame(frame):
                lines = self.get_lines(self._writer.student_files[frame.f_code.co_filename])
                clauses = _find_handler_clauses(lines, (frame.f_lineno or 1) - 1)
                if any(re.search(clause_pattern, clause) for clause in clauses):
                    return True
            frame = frame.f_back
        return False


def _get_indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _find_handler_clauses(lines: list[str], line_index: int) -> Iterator[str]:
    """Yield the `except` and `with suppress` lines that enclose `lines[line_index]`."""
    indent = sys.maxsize
    for index in range(min(line_index, len(lines) - 1), -1, -1):
        statement = lines[index].strip()
        if not statement or statement[0] in ")]}" or _get_indent(lines[index]) >= indent:
            continue
        indent = _get_indent(lines[index])
        if statement.startswith("def "):
            return
        if re.match(r"with .*\b(?:suppress|raises|assertRaises)\(", statement):
            yield statement
        if re.match(r"try *:", statement):
            for line in lines[index + 1 :]:
                if line.strip() and _get_indent(line) <= indent:
                    if not line.lstrip().startswith("except"):
                        break
                    yield line.strip()
