"""Compiles the student's files with instrumentation, whether they are run or imported."""

import ast
import os
import sys
import warnings
from importlib import machinery
from importlib.util import decode_source
from pathlib import Path
from types import CodeType

from autograder.guest.recorder import values
from autograder.guest.recorder.instrument import instrument_tree
from autograder.guest.recorder.trace_writer import TraceWriter


class ProgramLoader:
    """Compiles the files under `workspace`, and writes their source text to `writer`."""

    def __init__(self, writer: TraceWriter, workspace: Path) -> None:
        self._writer = writer
        self._workspace = workspace

    def register_source(self, path: Path, text: str) -> None:
        """Register `path` as student code whose line numbers refer to `text`."""
        file = path.relative_to(self._workspace).as_posix()
        self._writer.student_files[str(path)] = file
        self._writer.write_source(file, text)

    def compile_tree(self, tree: ast.Module | ast.Expression, path: Path, flags: int = 0) -> CodeType:
        """Compile `tree`, a part of the registered file `path`, with instrumentation and compiler `flags`.

        Syntax errors and warnings are those of the uninstrumented code. A tree that is too deep to
        instrument is compiled as it is.
        """
        mode = "exec" if isinstance(tree, ast.Module) else "eval"
        code: CodeType = compile(tree, path, mode, flags, dont_inherit=True)
        try:
            instrumented = instrument_tree(tree, self._writer.student_files[str(path)])
            with warnings.catch_warnings(action="ignore"):
                code = compile(instrumented, path, mode, flags, dont_inherit=True)
        except SyntaxError, RecursionError:
            pass
        return code

    def compile_file(self, path: Path) -> CodeType:
        """Register the Python file `path`, and compile it with instrumentation."""
        content = path.read_bytes()
        self.register_source(path, content.decode("utf-8-sig", "replace"))
        return self.compile_tree(ast.parse(decode_source(content), path), path)

    def record_imports(self) -> None:
        """Instrument the modules that are imported from the workspace from now on."""
        loader = self

        class RecordingLoader(machinery.SourceFileLoader):
            def get_code(self, fullname: str) -> CodeType:
                values.student_modules.add(fullname.partition(".")[0])
                return loader.compile_file(Path(os.path.abspath(self.path)))

        def create_finder(entry: str) -> machinery.FileFinder:
            if not (os.path.isdir(entry) and Path(os.path.abspath(entry)).is_relative_to(self._workspace)):
                raise ImportError(f"{entry!r} is not a directory in the workspace")
            return machinery.FileFinder(
                entry,
                (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
                (RecordingLoader, machinery.SOURCE_SUFFIXES),
                (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
            )

        sys.path_hooks.insert(0, create_finder)
