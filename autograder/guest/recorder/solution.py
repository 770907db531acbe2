"""Runs the model solution, and evaluates expressions on its variables."""

import contextlib
import inspect
import sys
from collections.abc import Collection
from types import CodeType
from typing import Any

import numpy as np

from autograder.guest import codec
from autograder.guest.recorder.session import Session
from autograder.guest.records import CallRecord

_MONITORING_TOOL_ID = 3


def evaluate_expressions(job: dict[str, Any], descriptor: int) -> None:
    """Run `job["program"]`, and write its `job["expressions"]` and `job["variables"]` to `descriptor`."""
    session = Session(job, descriptor)
    locals_by_code = _collect_locals(session.writer.student_files)
    session.run_module()
    sys.monitoring.set_events(_MONITORING_TOOL_ID, 0)
    # A name that is local to two functions is ambiguous, unless it is the same object in both.
    bindings = [binding for scope in locals_by_code.values() for binding in scope.items()]
    namespace = dict(bindings)
    for name in {name for name, value in bindings if value is not namespace[name]}:
        del namespace[name]
    namespace = {"np": np} | namespace | vars(session.module)
    values, errors = {}, {}
    for expression in job["expressions"]:
        try:
            values[expression] = codec.encode_value(eval(f"({expression})", namespace))
        except Exception as error:
            errors[expression] = f"{type(error).__name__}: {error}"
    variables = {}
    for name in job["variables"]:
        with contextlib.suppress(KeyError, codec.NotSerializable):
            variables[name] = codec.encode_value(vars(session.module)[name], exact=True)
    session.writer.write_record(CallRecord("returned", codec.encode_value([values, errors, variables])))


def _collect_locals(files: Collection[str]) -> dict[CodeType, dict[str, Any]]:
    """Return a dict that receives the final local variables of each function in `files` that runs once."""
    locals_by_code: dict[CodeType, dict[str, Any]] = {}

    def record_return(code: CodeType, *_: object) -> object:
        if code.co_filename not in files or not code.co_flags & inspect.CO_OPTIMIZED:
            return sys.monitoring.DISABLE
        if code in locals_by_code:
            locals_by_code[code] = {}
            return sys.monitoring.DISABLE
        locals_by_code[code] = dict(sys._getframe(1).f_locals)
        return None

    sys.monitoring.use_tool_id(_MONITORING_TOOL_ID, "numgrade")
    sys.monitoring.register_callback(_MONITORING_TOOL_ID, sys.monitoring.events.PY_RETURN, record_return)
    sys.monitoring.set_events(_MONITORING_TOOL_ID, sys.monitoring.events.PY_RETURN)
    return locals_by_code
