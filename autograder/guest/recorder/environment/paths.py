"""Maps the paths of the author's machine to files in the workspace."""

import builtins
import functools
import io
import os
import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from types import FrameType
from typing import Any

import numpy as np

from autograder.guest.recorder.environment.import_hooks import patch_on_import
from autograder.guest.recorder.environment.sources import StudentSources
from autograder.guest.recorder.trace_writer import TraceWriter

_PATH_ERRORS = (FileNotFoundError, PermissionError, NotADirectoryError)
_PATH_HANDLER = r"\b(?:FileNotFound|OS|IO|Environment|Permission)Error\b"
_SYSTEM_PATH = re.compile(r"/(?:proc|sys|dev|etc|usr|lib\w*|run)/|\w{2,}://")
_AUTHOR_PATH = re.compile(r"[A-Za-z]:/|~|/(?!(?:var/)?tmp\b)")
_GENERATED_DIRECTORY = re.compile(r"cache|^out|result|processed|clean|^te?mp$|checkpoint|backup", re.I)
_COPY_SUFFIX = re.compile(r"(?: ?\(\d+\)|-\d+)(?=\.\w+$)")
CODE_SUFFIXES = (".py", ".ipynb")

type Function = Callable[..., Any]


def remove_copy_suffix(name: str) -> str:
    """Return the file `name` in lower case, without the ` (1)` or `-1` that a download or upload adds."""
    return _COPY_SUFFIX.sub("", name).lower()


class PathMapper:
    def __init__(
        self, writer: TraceWriter, sources: StudentSources, workspace: Path, data_names: Iterable[str]
    ) -> None:
        self._writer = writer
        self._sources = sources
        self._workspace = workspace
        self._home = os.path.expanduser("~")
        self._data_names = {name.lower() for name in data_names}
        self._is_file = os.path.isfile
        self._redirected_writes: dict[str, Path] = {}
        self._created_directories: set[Path] = set()
        self._probed_paths: set[str] = set()
        self.files = sorted(path for path in workspace.rglob("*") if path.is_file())
        """The files that the run started with."""

    def wrap_file_functions(self) -> None:
        """Wrap the functions through which Python, NumPy, SciPy and pandas reach files."""
        vars(builtins)["open"] = vars(io)["open"] = self._wrap_opener(open, "file", None)
        for name, parameter in [("loadtxt", "fname"), ("genfromtxt", "fname"), ("fromfile", "file")]:
            setattr(np, name, self._wrap_opener(getattr(np, name), parameter, "r"))
        vars(np)["savetxt"] = self._wrap_opener(np.savetxt, "fname", "w")
        for name in ("exists", "isfile"):
            setattr(os.path, name, self._wrap_probe(getattr(os.path, name)))
        for name in ("chdir", "mkdir"):
            setattr(os, name, self._wrap_directory_change(getattr(os, name)))
        vars(os)["listdir"] = self._wrap_listing(os.listdir)
        patch_on_import(
            {
                # Without this check pandas calls `open`, which creates the directory.
                "pandas.io.common": lambda module: setattr(module, "check_parent_directory", lambda _: None),
                "glob": lambda module: setattr(module, "iglob", self._wrap_glob(module.iglob)),
            }
        )

    def report_author_path(self, path: str) -> None:
        """Record the use of `path` if it exists only on the author's machine and has no fallback."""
        is_portable = path in self._probed_paths or self._sources.is_handled(_PATH_HANDLER)
        if self._is_author_path(path) and not is_portable:
            self._writer.write_mapped_path()

    def _is_author_path(self, path: str) -> bool:
        if path.startswith(str(self._workspace.parent)):
            return path.startswith(self._home)
        return bool(_AUTHOR_PATH.match(path))

    def _get_mappable_path(self, argument: object) -> str | None:
        """Return `argument` with forward slashes, or None unless it is a path that student code chose."""
        if not isinstance(argument, (str, os.PathLike)) or not isinstance(path := os.fspath(argument), str):
            return None
        if _SYSTEM_PATH.match(path) or path.startswith((f"{sys.prefix}/", f"{sys.base_prefix}/")):
            return None
        if not self._writer.get_location()[0]:
            return None
        return path if "$" in path else path.replace("\\", "/")  # A `$` marks TeX in a figure's name.

    def _find_file(self, path: str) -> Path | None:
        """Return the file that `path` names on the author's machine, if the workspace has it."""
        if target := self._redirected_writes.get(path):
            return target
        absolute = os.path.abspath(path)
        if absolute.startswith(f"{self._workspace}/") and self._is_file(absolute):
            return Path(absolute)
        if target := next((file for file in self.files if str(file).lower() == absolute.lower()), None):
            return target if self._is_file(target) else None

        requested = PurePosixPath(path.lower())
        name, is_author_path = remove_copy_suffix(requested.name), self._is_author_path(path)
        files = [file for file in self.files if file.name.lower() == requested.name]
        files = files or [file for file in self.files if remove_copy_suffix(file.name) == requested.name]
        if not files and name in self._data_names:
            files = [file for file in self.files if file.name.lower() == name]
        files.sort(key=lambda file: (_count_common_parts(file, requested), file.parent == Path.cwd()))
        if not files or not self._is_file(files[-1]):
            return Path(requested.name) if is_author_path and self._is_file(requested.name) else None
        if is_author_path or _count_common_parts(files[-1], requested) > 1:
            return files[-1]
        directory_name = PurePosixPath(absolute.removeprefix(os.getcwd())).parent.name
        if requested.suffix in CODE_SUFFIXES or _GENERATED_DIRECTORY.search(directory_name):
            return None
        return files[-1]

    def _map_read(self, path: str) -> Path | None:
        target = self._find_file(path)
        if target is None or self._is_certain(path, target) or not self._sources.is_handled(_PATH_HANDLER):
            return target
        self._writer.write_environment_issue("missing_file", path)
        return None

    def _is_certain(self, path: str, target: Path) -> bool:
        """Return whether more than a file name says that `path` existed on the author's machine."""
        return (
            target.name.lower() in self._data_names
            or path in self._redirected_writes
            or self._is_author_path(path)
            or str(target).lower() == os.path.abspath(path).lower()
        )

    def _map_write(self, path: str) -> Path | None:
        target = Path(os.path.abspath(path))
        if self._is_author_path(path) or not target.is_relative_to(self._workspace):
            return self._redirected_writes.setdefault(path, Path.cwd() / target.name)
        if not target.parent.is_dir():
            if self._sources.is_handled(_PATH_HANDLER):
                if not self._sources.has_match(r"\b(?:mkdir|makedirs)\b"):
                    self._writer.write_environment_issue("missing_file", path)
                return None
            # Git and most archivers drop an empty directory.
            self._created_directories.update(parent for parent in target.parents if not parent.is_dir())
            target.parent.mkdir(parents=True)
        return target

    def _wrap_opener(self, function: Function, parameter: str, fixed_mode: str | None) -> Function:
        """Return `function` with a retry on the mapped path. `parameter` names its first argument."""

        @functools.wraps(function)
        def open_mapped(*args: Any, **kwargs: Any) -> Any:
            if not args and parameter in kwargs:
                args = (kwargs.pop(parameter),)
            try:
                if args and isinstance(args[0], (str, Path)) and "\\" in str(args[0]):
                    path = self._get_mappable_path(args[0])
                    if path is not None and "\\" not in path:
                        raise FileNotFoundError(2, "No such file or directory", str(args[0]))
                return function(*args, **kwargs)
            except _PATH_ERRORS:
                if (path := self._get_mappable_path(args[0])) is None:
                    raise
                mode = fixed_mode or (args[1] if len(args) > 1 else kwargs.get("mode", "r"))
                if (target := self._map_read(path) if "r" in mode else self._map_write(path)) is None:
                    raise
            self.report_author_path(path)
            return function(str(target), *args[1:], **kwargs)

        return open_mapped

    def _is_called_by_student(self) -> bool:
        """Return whether student code called the running wrapper, directly or through `os` or `pathlib`."""
        frame: FrameType | None = sys._getframe(2)
        while frame is not None and frame.f_globals.get("__name__") in ("os", "pathlib", "glob"):
            frame = frame.f_back
        return self._sources.is_student_frame(frame)

    def _wrap_probe(self, function: Function) -> Function:
        @functools.wraps(function)
        def probe_mapped(path: Any) -> bool:
            if function(path):
                return True
            if not self._is_called_by_student() or (mappable := self._get_mappable_path(path)) is None:
                return False
            self._probed_paths.add(mappable)
            target = self._find_file(mappable)
            return target is not None and self._is_certain(mappable, target)

        return probe_mapped

    def _wrap_directory_change(self, function: Function) -> Function:
        """Return `os.chdir` or `os.mkdir`, changed to ignore a directory that only the author had."""

        @functools.wraps(function)
        def change_directory(path: Any, *args: Any, **kwargs: Any) -> None:
            mappable = self._get_mappable_path(path) if self._is_called_by_student() else None
            if mappable is None or "dir_fd" in kwargs:
                function(path, *args, **kwargs)
                return
            if re.match(r"[A-Za-z]:/", mappable):
                self.report_author_path(mappable)
                return
            absolute = Path(os.path.abspath(mappable))
            is_chdir, is_inside = function.__name__ == "chdir", absolute.is_relative_to(self._workspace)
            try:
                function(mappable, *args, **kwargs)
            except FileExistsError:
                if absolute not in self._created_directories:
                    raise
                self._created_directories.remove(absolute)
            except _PATH_ERRORS:
                if is_inside and (not is_chdir or self._sources.is_handled(_PATH_HANDLER)):
                    raise
                self.report_author_path(mappable)

        return change_directory

    def _report_missing_directory(self, directory: str) -> None:
        """Write an issue if the missing `directory` may have held the assignment's data."""
        if self._data_names and (self._is_author_path(directory) or "data" in directory.lower()):
            self._writer.write_environment_issue("missing_file", directory)

    def _wrap_listing(self, function: Function) -> Function:
        @functools.wraps(function)
        def list_directory(path: Any = None) -> Any:
            try:
                return function(path)
            except _PATH_ERRORS:
                if self._is_called_by_student() and (mappable := self._get_mappable_path(path)):
                    self._report_missing_directory(mappable)
                raise

        return list_directory

    def _wrap_glob(self, function: Function) -> Function:
        @functools.wraps(function)
        def iterate_matches(pathname: Any, **kwargs: Any) -> Any:
            if self._is_called_by_student() and (mappable := self._get_mappable_path(pathname)):
                directory = os.path.dirname(re.split(r"[*?[]", mappable)[0])
                if directory and not os.path.isdir(directory):
                    self._report_missing_directory(directory)
            return function(pathname, **kwargs)

        return iterate_matches


def _count_common_parts(file: Path, requested: PurePosixPath) -> int:
    """Return how many trailing components `file` and the lower-case path `requested` share."""
    pairs = zip(reversed(file.parts), reversed(requested.parts), strict=False)
    return next((i for i, (x, y) in enumerate(pairs) if x.lower() != y), len(requested.parts))
