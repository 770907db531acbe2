"""One recorded run: installs the recorder, runs student code under it, and records how the code ends."""

import atexit
import builtins
import contextlib
import gc
import io
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from itertools import compress, repeat
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from autograder.guest.recorder import hooks, randomness, render
from autograder.guest.recorder.console import Console
from autograder.guest.recorder.display import DisplayRecorder
from autograder.guest.recorder.draws import DrawRecorder
from autograder.guest.recorder.environment import install_environment, report_error_cause
from autograder.guest.recorder.environment.error_causes import MAX_CHAINED_ERRORS
from autograder.guest.recorder.figures import FigureRecorder
from autograder.guest.recorder.limiter import CellInterrupt, Limiter
from autograder.guest.recorder.loading import ProgramLoader
from autograder.guest.recorder.outputs import OutputFileRecorder
from autograder.guest.recorder.read_files import record_read_files
from autograder.guest.recorder.saved_images import encode_blank_image
from autograder.guest.recorder.trace_writer import Location, TraceWriter
from autograder.guest.records import ErrorRecord, FlagRecord
lazy from autograder.guest.recorder.shell import RecordingShell, ShellContext

_exit_process = os._exit
render.warm_up()
encode_blank_image("PNG")  # Imports Pillow's plugins once, for every run to inherit.


def run_program(job: dict[str, Any], descriptor: int) -> None:
    """Run `job["program"]` as the main module, and write its records to `descriptor`."""
    session = Session(job, descriptor)
    session.run_module()
    # The sandbox ends the process with `os._exit`, which skips the interpreter's shutdown steps.
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    session.record_final_state()


def _flush_open_files() -> None:
    objects = gc.get_objects()
    is_file = map(issubclass, map(type, objects), repeat((io.TextIOWrapper, io.BufferedWriter)))
    for file in compress(objects, is_file):
        with contextlib.suppress(OSError, ValueError):
            file.flush()


def _find_missing_import(error: BaseException | None) -> ModuleNotFoundError | None:
    """Return the failed import among the causes of `error`. Programs often wrap one in another exception."""
    for _ in range(MAX_CHAINED_ERRORS):
        if error is None or isinstance(error, ModuleNotFoundError):
            return error
        error = error.__cause__ or error.__context__
    return None


class Session:
    def __init__(self, job: dict[str, Any], descriptor: int) -> None:
        """Install the recorder for `job` in the current directory. Records go to `descriptor`."""
        self._workspace = workspace = Path.cwd()
        self.path = workspace / job["program"]
        self.writer = writer = TraceWriter(descriptor, job["largest_array"])
        self.module = ModuleType("__main__")
        self._job = job
        self._process_id = os.getpid()
        self._loader = ProgramLoader(writer, workspace)
        self._figures = FigureRecorder(writer, job["pictures"])
        self._display = DisplayRecorder(writer, self._figures)
        self._draws = DrawRecorder(writer)
        self._output_files = OutputFileRecorder(writer, workspace)
        self._shell: RecordingShell | None = None
        self._console = Console(writer, job["output_bytes"], lambda: self.limiter.handle_endless_output())
        grace_seconds = job["grace_seconds"]
        self.limiter: Limiter = Limiter(
            writer, grace_seconds, self._console.mark_endless_loop, self._abort_run
        )

        atexit._clear()
        hooks.install_hooks(writer)
        self._loader.record_imports()
        self._figures.install()
        # A script that was exported from a notebook uses these two names without importing them.
        vars(builtins).update(get_ipython=self._get_ipython, display=self._display.display_values)
        if job["is_notebook"] or b"IPython" in self.path.read_bytes():
            self._get_shell()
        randomness.install_random_streams(writer, job["entropy"], job["salt"])
        self._draws.install()
        install_environment(writer, job, workspace)
        self._console.install()
        self.limiter.set_timer(job["cpu_seconds"])
        os._exit = self._exit_early

        os.chdir(self.path.parent)
        sys.path.insert(0, str(self.path.parent))
        sys.path.append(str(workspace))

    def run_module(self, module_name: str = "__main__") -> None:
        """Run the program under `module_name`, and record its uncaught errors."""
        self.module.__name__ = module_name
        sys.modules[module_name] = self.module
        with self.record_errors():
            if self._job["is_notebook"]:
                self._run_notebook()
            else:
                self.module.__file__ = str(self.path)
                exec(self._loader.compile_file(self.path), vars(self.module))

    def _get_ipython(self) -> object:
        """The built-in `get_ipython`. Libraries probe for it, and must not find it under a plain script."""
        if self._shell is None and sys._getframe(1).f_code.co_filename not in self.writer.student_files:
            raise NameError("name 'get_ipython' is not defined", name="get_ipython")
        return self._get_shell()

    def _get_shell(self) -> RecordingShell:
        """Return the IPython shell. The first call imports IPython and creates it."""
        if self._shell is None:
            context = ShellContext(
                self.writer,
                self._loader,
                self._display,
                self._record_error,
                self._workspace,
                self.path,
                self._job["is_notebook"],
            )
            self._shell = RecordingShell.create_instance(context, self.module)
        return self._shell

    def _run_notebook(self) -> None:
        shell = self._get_shell()
        notebook = shell.load_notebook(self.path)
        sorted_cells = notebook.sort_by_execution_count()
        if sorted_cells != notebook.cells:
            self.writer.write_record(FlagRecord("cells_out_of_order"))
        cells = sorted_cells if self._job["cell_order"] == "execution_count" else notebook.cells
        for cell in cells:
            with self.record_errors(), self.limiter.guard_cell(has_later_cells=cell is not cells[-1]):
                shell.run_notebook_cell(self.path, cell)
            self._figures.record_open_figures(close=True)

    @contextlib.contextmanager
    def record_errors(self) -> Iterator[None]:
        """Record and suppress any exception that is raised in this context."""
        try:
            yield
        except BaseException as error:
            self._record_error(error)

    def _record_error(self, raised: BaseException) -> None:
        error = _find_missing_import(raised) or raised
        if isinstance(raised, CellInterrupt) or (isinstance(error, SystemExit) and not error.code):
            return
        location = self._locate_error(raised, error)
        traceback.clear_frames(raised.__traceback__)
        if isinstance(error, MemoryError):
            vars(self.module).clear()
            self.limiter.stop_at_limit("memory", location)
        report_error_cause(self.writer, error, location)
        if self._shell is not None and self._shell.skipped_command:
            self.writer.write_environment_issue("shell_command", self._shell.skipped_command, location)
        message = self.writer.format_message(str(error.msg if isinstance(error, SyntaxError) else error))
        missing_module = (error.name or "") if isinstance(error, ModuleNotFoundError) else ""
        builtin_class = next(
            base for base in type(error).__mro__ if vars(builtins).get(base.__name__) is base
        )
        self.writer.write_record(
            ErrorRecord(*location, type(error).__name__, message, missing_module, builtin_class.__name__)
        )

    def _locate_error(self, raised: BaseException, cause: BaseException) -> Location:
        """Return the innermost line of student code in the traceback of `raised`, or of a syntax error."""
        files = self.writer.student_files
        lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(raised.__traceback__)]
        if isinstance(cause, SyntaxError):
            lines.append((str(cause.filename), cause.lineno or 0))
        return [("", 0), *((files[name], line or 0) for name, line in lines if name in files)][-1]

    def record_final_state(self) -> None:
        """Record the buffered output, open figures, written files and global containers."""
        os._exit = _exit_process
        _flush_open_files()
        self._record_outputs()
        # A container that a hot loop filled from inside a function is recorded only here.
        file = self.writer.student_files.get(str(self.path), "")
        shell_variables = {} if self._shell is None else self._shell.user_ns_hidden
        for name, value in list(vars(self.module).items()):
            is_student_variable = not name.startswith("__") and shell_variables.get(name) is not value
            if issubclass(type(value), (list, dict)) and is_student_variable:
                with contextlib.suppress(Exception):
                    self.writer.write_value((file, 0, "assigned", name, ""), value)

    def _record_outputs(self) -> None:
        self._console.write_tails()
        self._draws.write_streams()
        self._figures.record_open_figures(close=False)
        record_read_files(self.writer, self._workspace, self.path)
        self._output_files.record_new_files()

    def _exit_early(self, status: int) -> NoReturn:
        if os.getpid() == self._process_id:
            self.record_final_state()
        _exit_process(status)

    def _abort_run(self) -> NoReturn:
        try:
            self._record_outputs()
        finally:
            _exit_process(0)
