"""The globals of a test cell: the instructor's imports and helpers, and the student's names."""

import builtins
import contextlib
import importlib.util
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from autograder.checks.notebook.spec import NotebookTests
from autograder.checks.remote.connection import Connection
from autograder.checks.remote.outcomes import NameNotDefined
from autograder.checks.remote.proxy import get_type, is_proxy
from autograder.guest import call_protocol, codec

TYPE_FUNCTION = "<type>"
"""The name under which rewritten test code calls `get_type`."""


class CellNamespace(dict[str, Any]):
    """The dict holds what the tests assign. Any other name is looked up when it is used.

    A name that the instructor's notebook imports, and a built-in, never comes from the student, unless the
    model solution assigns it. `directory` holds the instructor's copies of helper modules.
    """

    def __init__(self, spec: NotebookTests, connection: Connection, directory: Path) -> None:
        own_builtins = vars(builtins) | {TYPE_FUNCTION: get_type, "__import__": self._import_module}
        super().__init__(__builtins__=own_builtins, __name__="__main__")
        self.connection = connection
        self._spec, self._directory = spec, directory
        self._helpers: dict[str, ModuleType] = {}
        self._fetched: dict[str, tuple[Any, bytes | None]] = {}
        """The student's values that are still current, each with its encoded form if it is mutable."""
        self._fetch_step = -1

    def __missing__(self, name: str) -> Any:
        if name not in self._spec.student_names:
            defined: dict[str, Any] = {}
            with contextlib.suppress(ImportError):  # The module may be one that the student writes.
                exec(self._spec.definitions.get(name) or self._spec.definitions.get("*", ""), self, defined)
            if name in defined:
                return self.setdefault(name, defined[name])
            if name in super().__getitem__("__builtins__"):
                raise KeyError(name)
        return self._fetch_value(name)

    def __contains__(self, name: object) -> bool:
        return self.get(str(name), self) is not self

    def get(self, name: str, default: Any = None, /) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if self._is_shared(name):
            self._send_value(name, value, with_functions=True)

    def __delitem__(self, name: str) -> None:
        if not self._is_shared(name):
            return super().__delitem__(name)
        self.pop(name, None)
        self.connection.run_operation("delete_name", (name,), subject=name)

    def _is_shared(self, name: str) -> bool:
        """Return whether the student's code sees an assignment to `name` at once.

        Other names stay in the grader while a test runs, since they may hold its expected values.
        """
        return self._spec.format == "nbgrader" and name in self._spec.student_names

    def _send_value(self, name: str, value: Any, with_functions: bool = False) -> None:
        """Assign `value` to the student's global `name`, if it can be sent.

        Student code can call a function that it is sent, in the grader, with arguments of its choice. So none
        is sent, except `with_functions` one that the test itself defines.
        """
        is_own_function = type(value) is FunctionType and value.__globals__ is self
        with contextlib.suppress(codec.NotSerializable):
            if not (with_functions and is_own_function):
                _encode_data(value)
            self.connection.run_operation("set_name", (name, value), subject=name)

    def end_cell(self, public_names: set[str]) -> None:
        """Give the student's later cells the data in the test's `public_names` and in the shared names."""
        self._send_changed_values()
        self._fetched.clear()
        for name in sorted(public_names | set(self._spec.student_names)):
            if super().__contains__(name):
                self._send_value(name, self.pop(name) if self._is_shared(name) else self[name])

    def _fetch_value(self, name: str) -> Any:
        if self._fetch_step != self.connection.step_count:
            self._send_changed_values()
            self._fetched.clear()
            self._fetch_step = self.connection.step_count
        if name not in self._fetched:
            try:
                value = self.connection.run_operation("get_name", (name,), subject=name)
            except NameNotDefined:
                raise KeyError(name) from None
            self._fetched[name] = value, _take_snapshot(value)
        value = self._fetched[name][0]
        if is_proxy(value):  # The test is about to run student code, which may read a changed value.
            self._send_changed_values()
        return value

    def _send_changed_values(self) -> None:
        for name, (value, snapshot) in self._fetched.items():
            if snapshot is not None and (current := _take_snapshot(value)) != snapshot:
                self._fetched[name] = value, current
                self._send_value(name, value)

    def _import_module(self, name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        path = self._directory / f"{name}.py"
        if not path.is_file():
            return builtins.__import__(name, *arguments, **keywords)
        if name not in self._helpers and (spec := importlib.util.spec_from_file_location(name, path)):
            module = self._helpers[name] = importlib.util.module_from_spec(spec)
            vars(module)["__builtins__"] = super().__getitem__("__builtins__")
            exec(compile(path.read_bytes(), path.name, "exec"), vars(module))
        return self._helpers[name]


def _take_snapshot(value: Any) -> bytes | None:
    """Return bytes that change when the contents of `value` do, or None if that cannot be told."""
    if not call_protocol.is_mutable(value):
        return None
    with contextlib.suppress(codec.NotSerializable):
        return _encode_data(value)
    return None


def _encode_data(value: Any) -> bytes:
    """Encode `value`, which may hold proxies. Raise `NotSerializable` if it holds a function or a module."""
    return codec.encode_value(value, lambda part: (id(part),) if is_proxy(part) else None, exact=True)
