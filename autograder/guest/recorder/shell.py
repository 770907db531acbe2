# mypy: allow-untyped-calls
"""The IPython shell behind notebooks and `get_ipython()`. It records code, and runs no system command."""

import ast
import atexit
import builtins
import contextlib
import linecache
import re
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics import execution
from IPython.utils.text import SList
from traitlets.config import Config

from autograder.guest.peer_modules import install_peer_modules
from autograder.guest.recorder.display import DisplayRecorder
from autograder.guest.recorder.loading import ProgramLoader
from autograder.guest.recorder.notebook import Cell, Notebook, parse_notebook
from autograder.guest.recorder.trace_writer import TraceWriter

_DISPLAY_HOOK_NAME = "<display>"
# These configure a front end, install packages, open a pager or a debugger, or render literal text.
_IGNORED_MAGICS = {
    "matplotlib",
    "gui",
    "load_ext",
    "reload_ext",
    "autoreload",
    "aimport",
    "autosave",
    "clear",
}
_IGNORED_MAGICS |= {"cls", "pip", "conda", "mamba", "micromamba", "uv", "pinfo", "pinfo2", "pdb", "edit"}
_IGNORED_MAGICS |= {"html", "HTML", "markdown", "latex", "svg", "SVG", "javascript", "js"}
_INSTALL_COMMAND = re.compile(
    r"\b(?:pip[\d.]*|conda|(?:micro)?mamba|uv|apt(?:-get)?) .*\b(?:install|update)\b"
)
_COMMAND_SEPARATOR = re.compile(r"[\n;]|&&")
# `%prun` compiles its code without the shell's compiler, so it runs as `%time`, without these options.
_PRUN_OPTIONS = re.compile(r"^(?:\s*-[lsTD]\s*\S+|\s*-[rq]\b)*")
_BARE_INSTALL = re.compile(r"^(?=(?:pip3?|conda) install )", re.MULTILINE)


class ShellContext(NamedTuple):
    """The parts of a session that the shell uses."""

    writer: TraceWriter
    loader: ProgramLoader
    display: DisplayRecorder
    record_error: Callable[[BaseException], None]
    workspace: Path
    program_path: Path
    is_notebook: bool


def _ignore_call(*_: Any, **__: Any) -> None:
    return None


class _SingleRunTimer(execution.Timer):
    """Runs the statement of a `%timeit` once, and extrapolates the time of any number of loops from it."""

    _loop_seconds: float | None = None

    def timeit(self, number: int = 1) -> float:
        if self._loop_seconds is None:
            start_time = time.perf_counter()
            super().timeit(1)
            self._loop_seconds = max(time.perf_counter() - start_time, 1e-9)
        return self._loop_seconds * number


class _RecordingCompiler(CachingCompiler):
    """Compiles cells, and the code under magics, as instrumented code of the file that holds them."""

    shell: RecordingShell

    def cache(self, transformed_code: str, number: int = 0, raw_code: str | None = None) -> str:
        return str(self.shell.source_path)

    def __call__(self, source: Any, filename: str, symbol: str, **_: Any) -> CodeType:  # type: ignore[override]
        path = self.shell.get_current_line()[0] if filename.startswith("<") else Path(filename)
        tree: Any = ast.parse(source, path, symbol) if isinstance(source, (str, bytes)) else source
        if filename == "<magic-timeit>":
            _remove_timing_loop(tree.body[0])
        if isinstance(tree, ast.Interactive):
            tree = ast.Module([_wrap_in_display_hook(statement) for statement in tree.body], [])
        return self.shell.context.loader.compile_tree(tree, path, self.flags & ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)


def _remove_timing_loop(function: ast.FunctionDef) -> None:
    """Reduce the `function` that `%timeit` generates to the student's code, so that no timing is recorded."""
    match function.body:
        case [*setup, ast.Assign(), ast.For(body=statements), ast.Assign(), ast.Return()]:
            function.body = [*setup, *statements]


def _wrap_in_display_hook(statement: ast.stmt) -> ast.stmt:
    """Return `statement` with an explicit call of the display hook, which the instrumenter can see."""
    if not isinstance(statement, ast.Expr):
        return statement
    hook = ast.copy_location(ast.Name(_DISPLAY_HOOK_NAME, ast.Load()), statement)
    call = ast.copy_location(ast.Call(hook, [statement.value], []), statement)
    return ast.copy_location(ast.Expr(call), statement)


class _RecordingFormatter(DisplayFormatter):
    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> tuple[Any, Any]:
        if self.ipython_display_formatter(obj):
            return {}, {}
        text = RecordingShell.context.display.record_value(obj)
        return {"text/plain": text} if text else {}, {}


class _PromptlessDisplayHook(DisplayHook):
    write_output_prompt = log_output = _ignore_call

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        print(format_dict["text/plain"])


class RecordingShell(InteractiveShell):
    context: ShellContext
    source_path: Path
    """The file that holds the code that was transformed last."""
    skipped_command = ""
    """The first skipped command that is not an installation."""
    _next_source: tuple[str, Path, int] | None = None
    """A cell or the body of a cell magic that is about to be transformed, with its file and first line."""
    _may_raise = False

    init_virtualenv = init_completer = enable_gui = _ignore_call

    @classmethod
    def create_instance(cls, context: ShellContext, module: ModuleType) -> RecordingShell:
        """Create the process's shell, whose user namespace is that of `module`."""
        cls.context = context
        # Timings are not results, and they would make equal runs differ.
        vars(execution).update(Timer=_SingleRunTimer, print=_ignore_call)
        vars(builtins)[_DISPLAY_HOOK_NAME] = lambda value: sys.displayhook(value)
        variables = dict(vars(module))
        shell: RecordingShell = cls.instance(
            user_module=module,
            ipython_dir=tempfile.mkdtemp(),
            config=Config(HistoryManager={"enabled": False, "hist_file": ":memory:"}),
            compiler_class=_RecordingCompiler,
            displayhook_class=_PromptlessDisplayHook,
            colors="nocolor",
        )
        vars(module).update(variables)
        _RecordingCompiler.shell = shell
        install_peer_modules()
        shell.set_hook("show_in_pager", _ignore_call)
        atexit.unregister(shell.atexit_operations)
        return shell

    def init_display_formatter(self) -> None:
        self.display_formatter = _RecordingFormatter(parent=self)

    def init_user_ns(self) -> None:
        super().init_user_ns()
        # IPython's wrapper would bypass the environment's replacement of the built-in function.
        self.user_ns.pop("open", None)
        # IPython's `exit` takes no status, and does not end the cell or the script.
        self.user_ns.update(exit=sys.exit, quit=sys.exit)

    def load_notebook(self, path: Path) -> Notebook:
        """Parse the notebook at `path`, and register its text as student code."""
        notebook = parse_notebook(path.read_bytes())
        self.context.loader.register_source(path, notebook.text)
        lines = [f"{line}\n" for line in notebook.text.split("\n")]
        linecache.cache[str(path)] = (len(notebook.text), None, lines, str(path))
        return notebook

    def run_notebook_cell(self, path: Path, cell: Cell) -> None:
        """Run `cell` of the notebook at `path`, and record its error unless the cell is tagged to raise."""
        self._next_source = cell.source, path, cell.first_line
        self._may_raise = cell.may_raise
        # `Out[n]` and `_n` refer to the author's execution counts.
        self.execution_count = cell.execution_count or self.execution_count
        self.run_cell(cell.source, store_history=True)
        self._may_raise = False

    def get_current_line(self) -> tuple[Path, int]:
        """Return the file and line of the student code that is running."""
        file, line = self.context.writer.get_location()
        return (self.context.workspace / file, line) if line else (self.context.program_path, 1)

    def transform_cell(self, raw_cell: str) -> str:
        """Return `raw_cell` as Python, after enough blank lines to give it the line numbers of its file."""
        if self._next_source is not None and self._next_source[0] == raw_cell:
            _, path, first_line = self._next_source
            self._next_source = None
        else:
            path, first_line = self.get_current_line()
        code: str = super().transform_cell(_BARE_INSTALL.sub("%", raw_cell))
        self.source_path = path
        blank_line_count = raw_cell.removesuffix(raw_cell.lstrip()).count("\n")
        return "\n" * (first_line - 1 + blank_line_count) + code.lstrip("\n")

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        # In a script, `%reset` is meant for the console of the student's editor, not for the script's names.
        if magic_name in _IGNORED_MAGICS or (magic_name == "reset" and not self.context.is_notebook):
            return None
        if magic_name == "prun":
            magic_name, line = "time", _PRUN_OPTIONS.sub("", line)
        if self.find_line_magic(magic_name) is None:
            return self.system(f"%{magic_name} {line}")
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _IGNORED_MAGICS:
            return None
        if magic_name == "prun":
            magic_name, line = "time", ""
        magic = self.find_cell_magic(magic_name)
        if magic is None or magic.__module__ == "IPython.core.magics.script":
            return self.system(cell)
        path, line_number = self.get_current_line()
        # An exported script holds the body in a string on the line of the call.
        self._next_source = cell, path, line_number + self.context.is_notebook
        return super().run_cell_magic(magic_name, line, cell)

    def magic(self, command: str) -> Any:
        """Run the line magic `command`. Scripts that older IPython versions exported call this method."""
        name, _, line = command.lstrip("%").partition(" ")
        return self.run_line_magic(name, line, _stack_depth=2)

    def system(self, cmd: str) -> None:
        """Record that the shell command `cmd` was skipped."""
        self.context.writer.write_remark(f"Shell command not run: {cmd}")
        commands = (part.strip() for part in _COMMAND_SEPARATOR.split(cmd.replace("\\\n", " ")))
        if not all(_INSTALL_COMMAND.search(part) for part in commands if part and not part.startswith("#")):
            self.skipped_command = self.skipped_command or cmd

    system_raw = system_piped = system

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        self.system(cmd)
        return SList() if split else ""

    def safe_execfile(self, fname: Any, *where: Any, exit_ignore: bool = False, **_: Any) -> None:
        """Run the script `fname` for `%run`, with recording, in the namespaces `where`."""
        path = Path(fname).resolve()
        sys.path.insert(0, str(path.parent))
        try:
            exec(self.context.loader.compile_file(path), *where)
        except BaseException as error:
            if not (exit_ignore and isinstance(error, SystemExit)):
                self.showtraceback()
        finally:
            sys.path.remove(str(path.parent))

    def safe_execfile_ipy(self, fname: Any, *_: Any, **__: Any) -> None:
        """Run the notebook or IPython script `fname` for `%run`, with recording, up to its first error."""
        path = Path(fname).resolve()
        if path.suffix.lower() == ".ipynb":
            cells = self.load_notebook(path).cells
        else:
            cells = [Cell(path.read_text(errors="replace"), 1)]
            self.context.loader.register_source(path, cells[0].source)
        for cell in cells:
            self._next_source = cell.source, path, cell.first_line
            if not self.run_cell(cell.source, silent=True).success:
                break

    def showtraceback(self, exc_tuple: Any = None, *_: Any, **__: Any) -> None:
        """Record the exception in `exc_tuple`, or the one being handled, without printing it."""
        error = exc_tuple[1] if exc_tuple else sys.exception()
        if error is not None and not self._may_raise:
            self.context.record_error(error)

    def showsyntaxerror(self, *_: Any, **__: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"

    def ask_yes_no(self, *_: Any, **__: Any) -> bool:
        return True

    def _tee(self, channel: str) -> Any:
        """Keep no copy of the output, which would count against the memory limit."""
        return contextlib.nullcontext()

    def _format_exception_for_storage(self, *_: Any, **__: Any) -> dict[str, Any]:
        """Skip the slow formatting of a traceback that nobody reads."""
        return {}
