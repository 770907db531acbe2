"""Answers a test's calls of MATLAB functions. Each call gets a new Octave process."""

import os
import tempfile
from typing import Any

import msgpack
import numpy as np

from autograder.guest import call_protocol, codec, records
from autograder.guest.call_protocol import Kind, Reply, Request
from autograder.guest.octave.process import OctaveProgram
from autograder.guest.octave.session import OctaveSession

_ERROR_TAGS = (records.RECORD_TAGS[records.ErrorRecord], records.RECORD_TAGS[records.EnvironmentRecord])
_RAISED = Kind.RAISED, codec.encode_value(call_protocol.encode_exception(RuntimeError("error in Octave")))


def serve_requests(job: dict[str, Any], _descriptor: int) -> None:
    """Answer requests about the submission's functions on the pipes `job["channel"]`."""
    reader, writer = map(open, job["channel"], ("rb", "wb"), strict=True)
    with tempfile.TemporaryFile(buffering=0) as trace:
        session = OctaveSession(job, trace.fileno())
        program = session.load_program()

        def take_errors() -> bytes:
            trace.seek(0)
            errors = [msgpack.packb(record) for record in msgpack.Unpacker(trace) if record[0] in _ERROR_TAGS]
            os.ftruncate(trace.fileno(), trace.seek(0))
            return b"".join(errors)

        while message := call_protocol.read_message(reader):
            request = Request(*call_protocol.unpack_fields(message, len(Request._fields)))
            errors = b""
            if request.operation in ("import", "reset"):
                kind, value = Kind.RETURNED, codec.encode_value(True)
            else:
                try:
                    attempts = [
                        (results, take_errors()) for results in _call_function(session, program, request)
                    ]
                except ValueError, TypeError, AttributeError:
                    session.writer.write_environment_issue("octave", "a test that needs Python objects")
                    attempts = [([], b"")]
                returned = [attempt for attempt in attempts if attempt[0]] or attempts[:1]
                results, errors = returned[0]
                kind, value = (Kind.RETURNED, codec.encode_value(results[0])) if results else _RAISED
                if any(codec.encode_value(other) != codec.encode_value(results) for other, _ in returned):
                    session.writer.write_environment_issue(
                        "octave", "a result that depends on vector orientation"
                    )
            reply = Reply(value, b"", errors + take_errors(), b"")
            call_protocol.write_message(writer, call_protocol.pack_message(kind, reply))


def _call_function(session: OctaveSession, program: OctaveProgram | None, request: Request) -> Any:
    """Yield the results with 1-D arguments as columns and, if there are any, as rows."""
    (name, *arguments), keywords = codec.decode_value(request.operands)
    if program is None or request.operation != "call_name" or keywords or not name.isidentifier():
        raise ValueError(f"operation {request.operation!r} is not supported for MATLAB")
    columns, rows = (", ".join(_format_argument(value, shape) for value in arguments) for shape in ("", "'"))
    for text in dict.fromkeys([columns, rows]):
        (program.directory / "code" / "numgrade_arguments.m").write_text(f"numgrade_values = {{{text}}};\n")
        command = f"numgrade_arguments; numgrade_call('{name}', numgrade_values)"
        if name not in program.files_by_function:
            raise ValueError(f"no file defines the function {name!r}")
        yield session.run_command(program, command, request.cpu_seconds)


def _format_argument(value: Any, vector_suffix: str) -> str:
    """Return `value` as an Octave expression. `vector_suffix` follows a 1-D array, which is a column."""
    if isinstance(value, str):
        return f"char({list(value.encode())})"
    array = np.asarray(value)
    if array.dtype.kind not in "biufc":
        raise TypeError(f"an argument of type {array.dtype} cannot be passed to Octave")
    entries = ",".join(map(repr, array.ravel(order="F").tolist())).lower()
    suffix = "." + vector_suffix if array.ndim == 1 and vector_suffix else ""
    return f"reshape([{entries}],{[*array.shape, 1, 1]}){suffix}"
