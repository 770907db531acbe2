"""Answers a test's requests in the student's process: it calls functions, and operates on objects."""

import builtins
import contextlib
import importlib
import operator
import os
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, Self

from autograder.guest import call_protocol, codec
from autograder.guest.call_protocol import Kind, Reply, Request
from autograder.guest.recorder.call_session import CallSession
from autograder.guest.recorder.call_workers import serve_in_forks

_BUILTIN_OPERATIONS = "getattr setattr delattr len iter next repr str format bool int float complex abs round"
_OPERATIONS: dict[str, Callable[..., Any]] = {
    **vars(operator),
    **{name: getattr(builtins, name) for name in _BUILTIN_OPERATIONS.split()},
    "isinstance": isinstance,
    "issubclass": issubclass,
    "type": type,
    "dir": dir,
    "hasattr": hasattr,
    "getstate": object.__getstate__,
    "signature": call_protocol.list_parameters,
}
_exit_process = os._exit


class _MissingName(BaseException):
    """The program does not define the requested name."""


def serve_requests(job: dict[str, Any], descriptor: int) -> None:
    """Answer requests about `job["program"]` on the pipes `job["channel"]`, until the test closes them."""
    root = Path.cwd().parent
    server = _RequestServer(job, descriptor)
    if server.answer_request(server.receive_message()) == "import":
        serve_in_forks(server.serve_until_reset, server.answer_reset, root, descriptor)
    server.serve_until_reset()


class GraderCallback:
    """Stands for a function of the test, which runs outside the sandbox."""

    def __init__(self, server: _RequestServer, handle: int, parameters: Any) -> None:
        self._call = partial(server.invoke_callback, handle)
        self.__name__ = self.__qualname__ = "callback"
        if parameters is not None:  # `curve_fit`, for one, counts the parameters.
            self.__signature__ = call_protocol.build_signature(parameters)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._call(arguments, keywords)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def __reduce__(self) -> NoReturn:
        raise TypeError("a GraderCallback cannot be sent to another process")


class _RequestServer:
    def __init__(self, job: dict[str, Any], descriptor: int) -> None:
        self._reader, self._writer = map(open, job["channel"], ("rb", "wb"), strict=True)
        self._session = CallSession(job, descriptor)
        self._lock = threading.RLock()
        """Held for each exchange with the test, because the program's threads may call callbacks at once."""
        self._process_id = os.getpid()
        self._objects: dict[int, tuple[int, Any]] = {}
        """The handle of each exported object, and the object, by its `id`."""
        self._objects_by_handle: list[Any] = []
        self._callbacks: dict[int, GraderCallback] = {}
        self._callback_handles: dict[int, int] = {}
        self._is_request_open = False

    def receive_message(self) -> bytes:
        return call_protocol.read_message(self._reader) or _exit_process(0)

    def serve_until_reset(self) -> None:
        self._process_id = os.getpid()
        while self.answer_request(self.receive_message()) != "reset":
            pass

    def answer_reset(self, is_restored: bool) -> None:
        self._send_reply(Kind.RETURNED, Reply(codec.encode_value(is_restored), b"", b"", b""))

    def _send_reply(self, kind: bytes, reply: Reply) -> None:
        call_protocol.write_message(self._writer, call_protocol.pack_message(kind, reply))

    def answer_request(self, message: bytes) -> str:
        """Perform the request in `message` and reply to it, unless it is a reset. Return its operation."""
        request = Request(*call_protocol.unpack_fields(message, len(Request._fields)))
        if request.operation == "reset":
            return request.operation
        shares_random_state = request.random_state is not None
        if request.random_state:
            call_protocol.restore_random_state(request.random_state)
        initial_state = shares_random_state and call_protocol.encode_random_state()
        was_open, self._is_request_open = self._is_request_open, True
        kind, value, changes = self._perform_request(request)
        with self._lock:
            self._is_request_open = was_open
            with contextlib.suppress(Exception):
                sys.stdout.flush()
            state = call_protocol.encode_random_state() if shares_random_state else b""
            records = self._session.take_records(with_prints=request.is_exact)
            self._send_reply(kind, Reply(value, changes, records, b"" if state == initial_state else state))
        return request.operation

    def _perform_request(self, request: Request) -> tuple[bytes, bytes, bytes]:
        """Return the kind of reply, its encoded value, and the encoded operands that have changed."""
        arguments, keywords = codec.decode_value(request.operands, self._resolve_reference)
        operands = [*arguments, *keywords.values()] if request.is_exact else []
        snapshots = {
            index: self._encode_exactly(operand)
            for index, operand in enumerate(operands)
            if call_protocol.is_mutable(operand)
        }
        with self._session.record_errors():
            try:
                result = self._run_operation(request, arguments, keywords)
                reply = self._encode_result(request, result, {id(operands[i]): i for i in snapshots})
            except _MissingName:
                reply = Kind.MISSING, b""
            except BaseException as error:
                reply = Kind.RAISED, codec.encode_value(call_protocol.encode_exception(error))
                raise
        changes = {i: self._encode_exactly(operands[i]) for i in snapshots}
        changes = {index: content for index, content in changes.items() if content != snapshots[index]}
        try:
            return *reply, codec.encode_value(changes) if changes else b""
        except codec.NotSerializable as error:
            return Kind.NOT_SERIALIZABLE, codec.encode_value(str(error)), b""

    def _run_operation(self, request: Request, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        session, variables = self._session, vars(self._session.module)
        match request.operation, *arguments:
            case ("import",):
                return session.import_program()
            case ("load_notebook",):
                return session.load_notebook()
            case "run_cell", int() as index, source:
                return session.run_cell(index, source)
            case "set_name", name, value:
                return variables.__setitem__(name, value)
            case "get_name" | "delete_name" | "call_name", name, *_ if name not in variables:
                raise _MissingName
            case "get_name", name:
                return variables[name]
            case "delete_name", name:
                return variables.__delitem__(name)
            case "convert", value:
                return value
            case "call_name", name, *rest:
                if not callable(variables[name]):
                    raise _MissingName
                function = partial(variables[name], *rest, **keywords)
            case _:
                function = partial(_OPERATIONS[request.operation], *arguments, **keywords)
        with session.limit_call(request.cpu_seconds):
            return function()

    def _encode_result(self, request: Request, result: Any, operands: dict[int, int]) -> tuple[bytes, bytes]:
        """Encode `result`. `operands` has the index of each mutable operand by its `id`."""

        def export_value(value: Any) -> tuple[Any, ...] | None:
            if id(value) in operands:
                return "operand", operands[id(value)]
            return self._export_value(value, request.is_exact)

        try:
            return Kind.RETURNED, codec.encode_value(result, export_value, exact=request.is_exact)
        except codec.NotSerializable as error:
            if request.is_exact:
                return Kind.RETURNED, codec.encode_reference(self._export_object(result))
            return Kind.NOT_SERIALIZABLE, codec.encode_value(str(error))

    def _encode_exactly(self, value: Any) -> bytes:
        """Return `value` encoded with its types, or as one reference if it exceeds the codec's limits."""
        try:
            return codec.encode_value(value, self._export_value, exact=True)
        except codec.NotSerializable:
            return codec.encode_reference(self._export_object(value))

    def _export_value(self, value: Any, is_exact: bool = True) -> tuple[Any, ...] | None:
        return None if codec.is_supported(value, is_exact) else self._export_object(value)

    def _export_object(self, value: Any) -> tuple[Any, ...]:
        if id(value) in self._callback_handles:
            return "callback", self._callback_handles[id(value)]
        if isinstance(value, type):
            class_names = call_protocol.list_class_names(value)
            if issubclass(value, Exception):
                return "exception_class", class_names
        if id(value) not in self._objects:
            self._objects[id(value)] = len(self._objects_by_handle), value
            self._objects_by_handle.append(value)
        handle = self._objects[id(value)][0]
        if isinstance(value, type):
            return "class", handle, class_names
        return (
            "function" if callable(value) else "object",
            handle,
            call_protocol.list_class_names(type(value)),
        )

    def _resolve_reference(self, fields: tuple[Any, ...]) -> Any:
        match fields:
            case "object", handle:
                return self._objects_by_handle[handle]
            case "module", name:
                return importlib.import_module(name)
            case "class", module, name:
                return getattr(importlib.import_module(module), name)
        _, handle, parameters = fields
        if handle not in self._callbacks:
            self._callbacks[handle] = GraderCallback(self, handle, parameters)
            self._callback_handles[id(self._callbacks[handle])] = handle
        return self._callbacks[handle]

    def invoke_callback(self, handle: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Return the result of the test's function `handle`, or raise the class of its exception."""
        with self._lock:
            if os.getpid() != self._process_id or not self._is_request_open:
                raise RuntimeError("a GraderCallback works only during a call, and in the called process")
            pause_time = self._session.pause_timer()
            try:
                body = (handle, arguments, keywords) if keywords else (handle, arguments)
                content = codec.encode_value(body, self._export_value, exact=True)
                call_protocol.write_message(self._writer, Kind.CALLBACK + content)
                while (message := self.receive_message()).startswith(Kind.REQUEST):
                    self._session.resume_timer(pause_time)
                    self.answer_request(message)
                    pause_time = self._session.pause_timer()
                value = codec.decode_value(message[1:], self._resolve_reference)
            except codec.NotSerializable as error:
                raise ValueError(f"an argument of a GraderCallback cannot be sent: {error}") from None
            finally:
                self._session.resume_timer(pause_time)
        if message.startswith(Kind.CALLBACK_ERROR):
            raise call_protocol.make_exception(value, call_protocol.CALLBACK_ERROR_MESSAGE)
        return value
