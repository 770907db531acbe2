"""Builds `Run` objects in memory, for tests of logic that needs no sandbox."""

import ast
import builtins
import contextlib
import io
import tempfile
from unittest import mock

import numpy as np

from autograder.guest.recorder import hooks
from autograder.guest.recorder.console import Console
from autograder.guest.recorder.instrument import instrument_tree
from autograder.guest.recorder.trace_writer import TraceWriter
from autograder.sandbox import SandboxResult
from autograder.trace.parse import parse_runs
from autograder.trace.printed import PrintedLine
from autograder.trace.run import RecordedArray, RecordedScalar, Run

PROGRAM = "work.py"


def make_run(*events, **fields):
    """Each event is one line of the program: a string that it prints, or a (name, value) that it assigns."""
    run = Run(**fields)
    for line, event in enumerate(events, 1):
        if isinstance(event, str):
            run.lines.append(PrintedLine(event, line, PROGRAM, line))
        elif np.ndim(event[1]):
            run.arrays.append(
                RecordedArray(np.asarray(event[1], float), line, PROGRAM, line, "assigned", event[0], "")
            )
        else:
            run.numbers.append(RecordedScalar(float(event[1]), line, PROGRAM, line, "assigned", event[0], ""))
    return run


@contextlib.contextmanager
def _remove_hooks_afterwards():
    try:
        yield
    finally:
        for name in hooks.HOOK_NAMES:
            vars(builtins).pop(name, None)


def record_source(source, **variables):
    """Return the `Run` of the trusted `source`, recorded in this process with `variables` defined."""
    with (
        tempfile.TemporaryFile() as stream,
        _remove_hooks_afterwards(),
        mock.patch.object(hooks, "_reserve_frames"),
    ):
        writer = TraceWriter(stream.fileno(), 50_000)
        writer.student_files[PROGRAM] = PROGRAM
        writer.write_source(PROGRAM, source)
        hooks.install_hooks(writer)
        code = compile(instrument_tree(ast.parse(source), PROGRAM), PROGRAM, "exec")
        with contextlib.redirect_stdout(
            io.TextIOWrapper(Console(writer, 1 << 22, print), line_buffering=True)
        ):
            exec(code, {"__name__": "__main__", "np": np, **variables})
        stream.seek(0)
        return parse_runs([SandboxResult("finished", "", b"", stream.read(), {})])
