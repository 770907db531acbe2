"""The test's end of the protocol with one process of the student. Every reply is untrusted."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NoReturn, Protocol

from autograder.checks.remote import callbacks, outcomes
from autograder.checks.remote.outcomes import Caveats, NameNotDefined
from autograder.checks.remote.proxy import ClassProxy, Proxy, get_reference, track_comparison
from autograder.checks.remote.references import ReferenceTable, copy_into, is_name_list
from autograder.guest import call_protocol, codec
from autograder.guest.call_protocol import Kind, Reply, Request
from autograder.model.verdict import CheckAborted, Verdict, doubt, wrong
from autograder.sandbox import SandboxResult
from autograder.trace.parse import parse_runs
from autograder.trace.run import Run

CALL_SECONDS = 5.0
MAX_REQUESTS = 200_000
"""For one test. An endless iterator would otherwise keep it running."""
MAX_CALLBACK_DEPTH = 20
_NO_KEYWORDS: Mapping[str, Any] = frozendict()


class Transport(Protocol):
    """One process of the student, or the stored record of one."""

    time_factor: float
    """How much more CPU time than the rubric states a call may take, for being recorded."""

    def exchange_message(self, message: bytes, cpu_seconds: float | None) -> bytes | None:
        """Return the reply to `message`, or None if the process has ended.

        `cpu_seconds` is the limit of a new request, 0 for the limit of a whole run, or None for a message
        within an open request.
        """

    def finish(self) -> SandboxResult:
        """End the process, and return its result."""


class Connection:
    def __init__(self, transport: Transport, caveats: Caveats) -> None:
        self.caveats = caveats
        self.seconds = CALL_SECONDS
        """The time limit of each operation on a proxy."""
        self.named_classes: set[str] = set()
        self.comparison_handles: set[int] = set()
        """The handles of the objects that student code computed from a possible expected value."""
        self.is_in_callback = False
        self.has_unused_result = False
        """Whether a plain call returned a proxy, and the test has not yet used any as an object."""
        self.exit_verdict: Verdict | None = None
        self.load_referral: Verdict | None = None
        """Set if the environment disturbed the import or a cell, and so every later call."""
        self.last_run = Run()
        """The errors and the printed lines of the latest request."""
        self.on_print: Callable[[str], object] | None = None
        self.shares_random_state = False
        self.step_count = 0
        """The number of requests that may have changed the program's variables."""
        self._transport = transport
        self._references = ReferenceTable(self)
        self._random_state = b""
        self._depth = self._request_count = 0
        self._remaining_callbacks = 0.0
        self._subject: str | None = None

    @property
    def is_open(self) -> bool:
        return self.exit_verdict is None

    @property
    def has_proxies(self) -> bool:
        return bool(self._references.proxies)

    def mark_used(self) -> None:
        self.has_unused_result = False

    def run_operation(
        self,
        operation: str,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any] = _NO_KEYWORDS,
        subject: str = "the program",
    ) -> Any:
        """Perform `operation` with values of exact types, and copy changed arguments back."""
        result = self.send_request(operation, arguments, keywords, subject, self.seconds, is_exact=True)
        if type(result) is ClassProxy and operation in ("get_name", "getattr"):
            self.named_classes.add(get_reference(result).class_names[0])
        return result

    def fetch_data(self, proxy: Proxy) -> Any:
        """Return the student's object as plain data, or a proxy if it is not data."""
        name = get_reference(proxy).name
        return self.send_request("convert", (proxy,), _NO_KEYWORDS, name, self.seconds, is_exact=False)

    def load_code(self, operation: str, *arguments: Any) -> None:
        """Import the program or run one of its cells, under the limits of a whole run."""
        self.send_request(operation, arguments, _NO_KEYWORDS, None, 0, is_exact=False)
        self.load_referral = self.load_referral or outcomes.find_referral(self.last_run)

    def reset_program(self) -> bool:
        """Restore the state after the import, and discard all proxies. Return False if that is impossible."""
        self._references, self._request_count = ReferenceTable(self), 0
        self.named_classes.clear()
        self.comparison_handles.clear()
        request = call_protocol.pack_message(Kind.REQUEST, Request("reset", b"", 0, False, None))
        message = self._transport.exchange_message(request, CALL_SECONDS) if self.is_open else None
        return message == call_protocol.pack_message(
            Kind.RETURNED, Reply(codec.encode_value(True), b"", b"", b"")
        )

    def close(self) -> None:
        """End the process. A limit that only its final usage reveals still counts."""
        if self.is_open:
            self.exit_verdict = doubt("The program has ended.")
            result = self._transport.finish()
            if result.exit_reason in ("memory", "disk"):
                self.caveats.abort_check(outcomes.judge_exit(result, self._subject))

    def _abort_process(self, verdict: Verdict | None = None) -> NoReturn:
        """End the process, and raise `verdict` or else the verdict on how it ended."""
        if self.exit_verdict is None:
            self.exit_verdict = doubt("The program could not be stopped.")
            result = self._transport.finish()
            self.exit_verdict = verdict or outcomes.judge_exit(result, self._subject)
        raise self.caveats.abort_check(self.exit_verdict)

    def send_request(
        self,
        operation: str,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
        subject: str | None,
        seconds: float,
        is_exact: bool,
    ) -> Any:
        """Return the result of `operation`, or raise `CheckAborted`.

        `subject` names the function in messages, and is None while the program loads. `seconds` is the time
        limit, or 0 for that of a whole run. `is_exact` is described in `Request`.
        """
        self._request_count += 1
        if not self.is_open or self._request_count > MAX_REQUESTS or self._depth > MAX_CALLBACK_DEPTH:
            self._abort_process(doubt("The test and the program did not stop calling each other."))
        self._subject = subject
        self.step_count += operation != "get_name"
        self.caveats.add_referral(self.load_referral)
        operands = codec.encode_value(
            (tuple(arguments), dict(keywords)), self._references.export_value, exact=is_exact
        )
        cpu_seconds = seconds * self._transport.time_factor
        request = Request(operation, operands, cpu_seconds, is_exact, self._get_random_state_update())
        message = self._transport.exchange_message(
            call_protocol.pack_message(Kind.REQUEST, request), None if self._depth else cpu_seconds
        )
        if message and message.startswith(Kind.CALLBACK):
            message = self._serve_callbacks(message, seconds or self.seconds)
        if not message:
            self._abort_process()
        result = self._read_reply(message, [*arguments, *keywords.values()] if is_exact else [], subject)
        track_comparison(self, operation, arguments, result)
        return result

    def _get_random_state_update(self) -> bytes | None:
        if not self.shares_random_state:
            return None
        previous_state, self._random_state = self._random_state, call_protocol.encode_random_state()
        return b"" if self._random_state == previous_state else self._random_state

    def _serve_callbacks(self, first_message: bytes, seconds: float) -> bytes | None:
        """Answer `first_message` and each further callback. Return the first message that is not one."""
        timer: contextlib.AbstractContextManager[None] = contextlib.nullcontext()
        if not self._depth:
            self._remaining_callbacks = callbacks.CALLBACKS_PER_SECOND * seconds
            timer = callbacks.limit_grader_time(callbacks.GRADER_TIME_FACTOR * max(seconds, 1))
        subject, was_in_callback = self._subject, self.is_in_callback
        resolve = partial(self._references.resolve_reference, "an argument of a callback", ())
        message: bytes | None = first_message
        self._depth, self.is_in_callback = self._depth + 1, True
        try:
            with timer:
                while message and message.startswith(Kind.CALLBACK):
                    answer = self._run_callback(message, resolve)
                    self._remaining_callbacks -= (
                        1 + (len(message) + len(answer)) // callbacks.BYTES_PER_CALLBACK
                    )
                    if self._remaining_callbacks < 0:
                        raise callbacks.CallbackTimeout
                    message = self._transport.exchange_message(answer, None)
        except callbacks.CallbackTimeout:
            self._abort_process(doubt(f"{subject} evaluates its argument more than the grader can follow."))
        except codec.NotSerializable as error:  # A vectorized call can make a result exceed the limits.
            note = f"The result of a callback cannot be sent: {error}."
            self._abort_process(doubt(f"A TA will look at how {subject} evaluates its argument.", note=note))
        except BaseException as error:
            # The test ends inside a callback, so the request is never answered.
            with contextlib.suppress(CheckAborted):
                self._abort_process(getattr(error, "verdict", None) or wrong("A test of this item fails."))
            raise
        finally:
            self._depth, self.is_in_callback, self._subject = self._depth - 1, was_in_callback, subject
        return message

    def _run_callback(self, message: bytes, resolve: codec.Resolver) -> bytes:
        try:
            handle, arguments, *rest = codec.decode_value(message[1:], resolve)
            function, keywords = self._references.callbacks[handle], dict(*rest)
            if type(arguments) is not tuple:
                raise TypeError(f"the arguments are a {type(arguments).__name__}")
        except (ValueError, TypeError, IndexError) as error:
            self._reject_message(error)
        try:
            result = function(*arguments, **keywords)
        except outcomes.StudentError as error:
            failure: Exception = error
        except AssertionError, CheckAborted:
            raise
        except MemoryError as error:
            reason = f"A TA will look at how {self._subject} evaluates its argument."
            note = f"A callback exceeds the grader's memory limit: {error}"
            self._abort_process(doubt(reason, note=note))
        except Exception as error:
            failure = error
            if callbacks.may_lack_vectorization(error, arguments):
                self.caveats.add_referral(doubt("A TA will look at the array that a callback was given."))
        else:
            return Kind.CALLBACK_RESULT + codec.encode_value(
                result, self._references.export_value, exact=True
            )
        # The message and the name of a class of the test's own could reveal the callback's code.
        class_names = filter(call_protocol.find_library_class, call_protocol.list_class_names(type(failure)))
        return Kind.CALLBACK_ERROR + codec.encode_value(tuple(class_names))

    def _reject_message(self, error: Exception) -> NoReturn:
        note = f"The student's process sent an invalid message: {str(error)[:200]}."
        self._abort_process(doubt(f"A TA will look at {self._subject or 'the program'}.", note=note))

    def _read_reply(self, message: bytes, operands: Sequence[Any], subject: str | None) -> Any:
        resolve = partial(self._references.resolve_reference, subject or "the program", operands)
        try:
            reply = Reply(*call_protocol.unpack_fields(message, len(Reply._fields)))
            if not all(type(field) is bytes for field in reply):
                raise TypeError("a field is not bytes")
            value = codec.decode_value(reply.value, resolve) if reply.value else None
            self._apply_side_effects(reply, operands, resolve)
        except Exception as error:
            self._reject_message(error)
        if self.on_print:
            self.on_print("".join(f"{line.text}\n" for line in self.last_run.lines))
        self.caveats.add_referral(outcomes.find_referral(self.last_run))
        match message[:1], value:
            case Kind.RETURNED, _:
                return value
            case Kind.MISSING, _:
                raise NameNotDefined(wrong(f"The program does not define {subject}."))
            case Kind.NOT_SERIALIZABLE, str():
                note = f"The result cannot leave the sandbox: {value[:200]}."
                raise self.caveats.abort_check(doubt(f"A TA will look at what {subject} returns.", note=note))
            case Kind.RAISED, (class_names, str() as text) if is_name_list(class_names):
                raise self._make_error(class_names, text, subject)
        self._reject_message(ValueError(f"its kind is {message[:1]!r}"))

    def _apply_side_effects(self, reply: Reply, operands: Sequence[Any], resolve: codec.Resolver) -> None:
        self.last_run = Run()
        if reply.records:
            self.last_run = parse_runs([SandboxResult("finished", "", b"", reply.records, {})])
        if reply.random_state and self.shares_random_state:
            call_protocol.restore_random_state(reply.random_state)
            self._random_state = call_protocol.encode_random_state()
        changes = codec.decode_value(reply.changed_operands) if reply.changed_operands else {}
        for index, content in changes.items():
            if call_protocol.is_mutable(operands[index]):
                copy_into(operands[index], codec.decode_value(content, resolve))

    def _make_error(self, class_names: tuple[str, ...], text: str, subject: str | None) -> CheckAborted:
        details = outcomes.get_error_details(self.last_run)
        if "builtins:Exception" not in class_names:
            return self.caveats.abort_check(wrong(f"The program ended before {subject} returned.", **details))
        if "GraderCallback" in text:  # The function itself may have had the attribute, or could be pickled.
            self.caveats.add_referral(
                doubt(f"A TA will look at how {subject} uses the function it is given.")
            )
        return outcomes.make_student_error(wrong(f"{subject} raised an error.", **details), class_names, text)
