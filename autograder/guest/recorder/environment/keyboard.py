"""Gives a program the rubric's standard input, and lets it continue wherever it only pauses."""

import builtins
import io
import os
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from typing import Any

from autograder.guest.recorder.environment.import_hooks import patch_on_import
from autograder.guest.recorder.environment.sources import StudentSources
from autograder.guest.recorder.trace_writer import TraceWriter

MAX_EMPTY_REPLIES = 50
MAX_PAUSES = 2000
MAX_SLEPT_SECONDS = 3
MAX_SKIPPED_SLEEP_SECONDS = 20
"""A longer single sleep is a wait, not a visual effect."""
MAX_TOTAL_SKIPPED_SECONDS = 600

_READ_STATEMENT = re.compile(
    r"(?:^|[:;])\s*(?:(\w+)\s*=\s*)?(?:str\()?[\w.]*\b(?:input|getpass|readline|read)\s*\("
)
_PAUSE_PROMPT = re.compile(r"press|\bhit\b|paus|continue", re.I)
_TERMINAL_COMMAND = re.compile(r"\s*(?:pause|cls|clear|read|timeout|color|title)\b[^;&|]*", re.I)


class _Keyboard(io.TextIOWrapper):
    """Standard input. Without text from the rubric, each read gets an empty line."""

    def __init__(self, writer: TraceWriter, sources: StudentSources, has_text: bool) -> None:
        super().__init__(io.BufferedReader(io.FileIO(0, closefd=False)), "utf-8")
        self._writer = writer
        self._sources = sources
        self._has_text = has_text
        self._read_counts: Counter[tuple[str, int]] = Counter()

    def read_reply(self, prompt: object = "", /) -> str:
        """Replace `input`. `prompt` is not printed, because its numbers are not results."""
        if sys.stdin is self and self._has_text and _PAUSE_PROMPT.search(str(prompt)) and self._is_pause():
            position = self.tell()
            if self.readline().strip():
                self.seek(position)
            return ""
        line = sys.stdin.readline()
        if not line and not (sys.stdin is self and self._is_pause()):
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n") if line else self._send_empty_line().strip()

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return super().readline(size) if self._has_text else self._send_empty_line()

    def read(self, size: int | None = -1, /) -> str:
        return super().read(size) if self._has_text else self._send_empty_line()

    def __next__(self) -> str:  # type: ignore[override]
        if not self._has_text:
            self._writer.write_environment_issue("input")
        if line := super().readline():
            return line
        raise StopIteration

    def _send_empty_line(self) -> str:
        """Return an empty line, and end a loop that keeps asking for another."""
        location = self._writer.get_location()
        self._read_counts[location] += 1
        count, is_pause = self._read_counts[location], self._is_pause()
        max_count = MAX_PAUSES if is_pause else MAX_EMPTY_REPLIES
        if count == (max_count if is_pause else 1):
            self._writer.write_environment_issue("input")
        if count > 2 * max_count:  # The loop catches EOFError.
            os._exit(1)
        if count > max_count:
            raise EOFError("EOF when reading a line")
        return "\n"

    def _is_pause(self) -> bool:
        """Return whether the running line discards what it reads, or stores it in an unused variable."""
        location = self._writer.get_location()
        line = self._sources.get_line(location)
        match = _READ_STATEMENT.search(line)
        lines_above = self._sources.get_lines(location[0])[: location[1] - 1]
        code_above = "".join(lines_above) + line[: match.start() if match else 0]
        if not match or sum(map(code_above.count, "([{")) > sum(map(code_above.count, ")]}")):
            return False
        if "lambda" in line:
            return False
        if match[1] in (None, "_"):
            return True
        is_formatted = any(f"{{{match[1]}" in text for text in self._sources.texts.values())
        return not is_formatted and not self._sources.has_match(rf"\b{match[1]}\b(?!\s*=[^=])")


def install_keyboard(writer: TraceWriter, sources: StudentSources, stdin_text: str | None) -> None:
    """Make `stdin_text` the standard input, and replace the functions that wait for a person."""
    if stdin_text is not None:
        with tempfile.TemporaryFile() as file:
            file.write(stdin_text.encode())
            file.seek(0)
            os.dup2(file.fileno(), 0)
    sys.stdin = keyboard = _Keyboard(writer, sources, stdin_text is not None)
    vars(builtins)["input"] = keyboard.read_reply

    def read_password(prompt: str = "", *_: Any, **__: Any) -> str:
        return keyboard.read_reply(prompt)

    def read_clicks(*_: Any, **__: Any) -> list[Any]:
        writer.write_environment_issue("display", "ginput")
        return []

    def patch_figure(module: Any) -> None:
        module.Figure.waitforbuttonpress = lambda *_, **__: True
        module.Figure.ginput = read_clicks

    patch_on_import(
        {
            "getpass": lambda module: setattr(module, "getpass", read_password),
            "matplotlib.figure": patch_figure,
        }
    )
    run_command = os.system
    vars(os)["system"] = lambda command: (
        0 if _TERMINAL_COMMAND.fullmatch(str(command)) else run_command(command)
    )
    _shorten_sleeps(sources)


def _has_child_processes() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _shorten_sleeps(sources: StudentSources) -> None:
    """Skip the student's short sleeps once they add up to `MAX_SLEPT_SECONDS`, unless others run."""
    sleep = time.sleep
    total_seconds = 0.0

    def sleep_or_skip(seconds: float, /) -> None:
        nonlocal total_seconds
        is_alone = threading.active_count() == 1 and not _has_child_processes()
        if (
            is_alone
            and sources.is_student_frame(sys._getframe(1))
            and 0 < seconds <= MAX_SKIPPED_SLEEP_SECONDS
        ):
            total_seconds += seconds
            if MAX_SLEPT_SECONDS < total_seconds < MAX_TOTAL_SKIPPED_SECONDS:
                seconds = max(MAX_SLEPT_SECONDS - (total_seconds - seconds), 0)
        sleep(seconds)

    vars(time)["sleep"] = sleep_or_skip
