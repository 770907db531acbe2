"""The student's program as one item's check sees it: a source of calls and proxies."""

import contextlib
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from autograder.checks.remote.connection import CALL_SECONDS, Connection, Transport
from autograder.checks.remote.outcomes import Caveats, NameNotDefined, get_error_details
from autograder.guest.recorder.notebook import Cell
from autograder.model.verdict import CheckAborted, Verdict, doubt, wrong


class Launcher(Protocol):
    """Starts the processes of one submission, on the inputs of one run."""

    failed_imports: dict[str, Verdict]
    """By program. Each further item would repeat the import, up to the full time limit."""

    def list_programs(self, name: str) -> list[str]:
        """Return the paths of the programs that may define `name`."""

    def read_course_files(self) -> dict[str, bytes]:
        """Return the assignment's own support and data files, by their paths beside the program."""

    def read_cells(self) -> tuple[str, list[tuple[int, Cell]]] | None:
        """Return the notebook's path and its code cells in running order, each after its document index."""

    def start_process(self, program: str, label: str) -> Transport:
        """Return a process for the file `program`. `label` tells it from others in the run cache."""


class RemoteProgram:
    """Starts processes on first use. `label` names the item that they serve."""

    def __init__(self, launcher: Launcher, label: str) -> None:
        self.launcher = launcher
        self.caveats = Caveats()
        self.seconds = CALL_SECONDS
        self._label = label
        self._connections: dict[str, Connection] = {}
        self._import_details: dict[str, Any] = {}
        self._process_count = 0
        self._used_programs: set[str] = set()
        """The programs whose state may differ from that after the import."""
        self._is_stateful = False

    def call_function(
        self, function: str, arguments: tuple[Any, ...], keywords: Mapping[str, Any], seconds: float
    ) -> Any:
        """Return the result of `function` as plain data. The call starts from the state after the import,
        unless the test holds a proxy.
        """

        def call_in(connection: Connection) -> Any:
            had_proxies = connection.has_proxies
            result = connection.send_request(
                "call_name", (function, *arguments), keywords, function, seconds, is_exact=False
            )
            connection.has_unused_result |= connection.has_proxies and not had_proxies
            return result

        if not self._is_stateful and not any(c.has_proxies for c in self._connections.values()):
            self.reset_state()
        return self._search_programs(function, "function", call_in)

    def get_name(self, name: str) -> Any:
        """Return the program's global `name`, by value or as a proxy."""
        self._is_stateful = True
        return self._search_programs(
            name, "variable or function", lambda c: c.run_operation("get_name", (name,), subject=name)
        )

    def set_name(self, name: str, value: Any) -> None:
        self._is_stateful = True
        self._search_programs(
            name, "variable or function", lambda c: c.run_operation("set_name", (name, value), subject=name)
        )

    def set_time_limit(self, seconds: float) -> None:
        """Allow `seconds` of CPU time for each further operation on a proxy."""
        self.seconds = seconds
        for connection in self._connections.values():
            connection.seconds = seconds

    def reset_state(self) -> None:
        """Discard all proxies, and everything that calls have changed."""
        self._note_unused_results()
        for program in sorted(self._used_programs):
            if not self._connections[program].reset_program():
                self._connections.pop(program).close()
        self._used_programs.clear()
        self._is_stateful = False

    def open_connection(self, program: str) -> Connection:
        """Return a new process for the file `program`, which has run none of it."""
        if previous := self._connections.get(program):
            previous.close()
        self._process_count += 1
        transport = self.launcher.start_process(program, f"{self._label} {self._process_count}")
        connection = self._connections[program] = Connection(transport, self.caveats)
        connection.seconds = self.seconds
        return connection

    def close(self) -> None:
        """End all processes. `caveats` is complete afterwards."""
        self._note_unused_results()
        with contextlib.ExitStack() as stack:
            for connection in self._connections.values():
                stack.callback(connection.close)

    @property
    def has_unused_result(self) -> bool:
        """Whether a call returned an object where the test seems to expect data."""
        return any(connection.has_unused_result for connection in self._connections.values())

    def _note_unused_results(self) -> None:
        if self.has_unused_result:
            self.caveats.add_referral(doubt("A TA will look at the object that the function returns."))
        for connection in self._connections.values():
            connection.mark_used()

    def _search_programs(self, name: str, noun: str, request: Callable[[Connection], Any]) -> Any:
        for program in self.launcher.list_programs(name):
            connection = self._import_program(program)
            self._used_programs.add(program)
            with contextlib.suppress(NameNotDefined):
                return request(connection)
        reason = f"Importing the program gives no {noun} named {name}."
        raise NameNotDefined(wrong(reason, **self._import_details))

    def _import_program(self, program: str) -> Connection:
        if verdict := self.launcher.failed_imports.get(program):
            raise self.caveats.abort_check(verdict)
        if program not in self._connections:
            connection = self.open_connection(program)
            try:
                connection.load_code("import")
            except CheckAborted as failure:
                self.launcher.failed_imports[program] = failure.verdict
                raise
            self._import_details = get_error_details(connection.last_run)
        return self._connections[program]


class ModuleProxy:
    """The student's program as a module: each attribute is one of its global names."""

    __slots__ = ("__program",)

    def __init__(self, program: RemoteProgram) -> None:
        object.__setattr__(self, "_ModuleProxy__program", program)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self.__program.get_name(name)

    def __setattr__(self, name: str, value: Any) -> None:
        self.__program.set_name(name, value)
