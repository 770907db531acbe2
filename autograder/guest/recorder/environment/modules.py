"""Finds the modules that the author could import: submitted helpers in any directory, and Colab's."""

import re
import sys
from collections.abc import Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from autograder.guest.recorder.environment.paths import PathMapper, remove_copy_suffix
from autograder.guest.recorder.environment.sources import StudentSources
from autograder.guest.recorder.trace_writer import TraceWriter

_IMPORT_HANDLER = r"\b(?:Import|ModuleNotFound)Error\b|except *:"
_COMMON_SUBMODULES = {"utils", "util", "data", "datasets", "models", "metrics", "layers", "io", "nn", "optim"}
"""Names that do not tell a submitted module from that of a package which is not installed."""


def _is_imported_by_student(sources: StudentSources) -> bool:
    frame: Any = sys._getframe(2)
    while frame is not None and frame.f_globals.get("__name__", "").startswith(("importlib", "_frozen")):
        frame = frame.f_back
    return sources.is_student_frame(frame)


class HelperFinder:
    """The last finder on `sys.meta_path`, so it never shadows an installed package."""

    def __init__(self, writer: TraceWriter, sources: StudentSources, files: Sequence[Path]) -> None:
        self._writer = writer
        self._sources = sources
        self._modules = [file for file in files if file.suffix == ".py"]
        self._enclosing_packages: set[str] = set()

    def find_spec(self, name: str, path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        if not _is_imported_by_student(self._sources):
            return None
        stem = name.rpartition(".")[2]
        modules = [file for file in self._modules if path is None or str(file.parent) in path]
        matches = [file for file in modules if file.stem == stem]
        matches = matches or [
            file for file in modules if remove_copy_suffix(file.name) == f"{stem.lower()}.py"
        ]
        if len({file.read_bytes() for file in matches}) > 1:
            self._writer.write_environment_issue("ambiguous_module", ", ".join(map(str, matches)))
        if matches:
            # The path hooks choose the loader that records student code.
            spec = PathFinder.find_spec(matches[-1].stem, [str(matches[-1].parent)])
            if spec is None or spec.loader is None:
                return None
            vars(spec.loader)["name"] = name
            return spec_from_file_location(name, matches[-1], loader=spec.loader)  # type: ignore[arg-type]
        packages = (directory for file in modules for directory in file.parents if directory.name == stem)
        package = next(packages, None) if path is None else None
        if package is None or not self._sources.has_match(rf"\b{stem}\b"):
            return self._find_enclosing_package(name)
        return PathFinder.find_spec(name, [str(package.parent)])

    def _find_enclosing_package(self, name: str) -> ModuleSpec | None:
        """Return a package for a directory that held the submitted modules, but was not itself submitted.

        Each import from the package `name` must name a submitted module.
        """
        code = "\n".join(line for file in self._sources.texts for line in self._sources.get_lines(file))
        pattern = rf"\b(?:from|import) +{re.escape(name)}\b([\w.]*)(?: +import +\(?\s*(\w+))?"
        stems = {file.stem for file in self._modules} - _COMMON_SUBMODULES
        imports = [{*path.split("."), member} for path, member in re.findall(pattern, code)]
        used_stems = stems & set().union(*imports)
        if not used_stems or not all(names & {file.stem for file in self._modules} for names in imports):
            return None
        if name.partition(".")[0] != name and name.partition(".")[0] not in self._enclosing_packages:
            return None
        self._enclosing_packages.add(name)
        spec = ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = sorted({str(file.parent) for file in self._modules})
        return spec


class ColabFinder(Loader):
    """Provides `google.colab`, except to a program that has a fallback for its absence."""

    def __init__(self, sources: StudentSources, mapper: PathMapper, data_names: Sequence[str]) -> None:
        self._sources = sources
        self._mapper = mapper
        self._data_names = data_names

    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        if name not in ("google", "google.colab", "google.colab.drive", "google.colab.files"):
            return None
        if not _is_imported_by_student(self._sources) or self._sources.is_handled(_IMPORT_HANDLER):
            return None
        if not self._sources.has_match(r"\bcolab\b"):
            return None
        return ModuleSpec(name, self, is_package=True)

    def exec_module(self, module: ModuleType) -> None:
        members = {
            "google.colab.drive": SimpleNamespace(mount=self._mount_drive, flush_and_unmount=lambda *_: None),
            "google.colab.files": SimpleNamespace(upload=self._upload_files, download=lambda _: None),
        }
        if module.__name__ in members:
            vars(module).update(vars(members[module.__name__]))
        elif module.__name__ == "google.colab":
            vars(module).update({name.rpartition(".")[2]: member for name, member in members.items()})

    def _mount_drive(self, mountpoint: str, *_: Any, **__: Any) -> None:
        self._mapper.report_author_path(mountpoint)

    def _upload_files(self, *_: Any, **__: Any) -> dict[str, bytes]:
        """Return the submitted and data files that the code names, then the other data files."""
        code = "\n".join(self._sources.texts.values())
        named = [file for file in self._mapper.files if file.suffix not in ("", ".py", ".ipynb")]
        names = [*(file.name for file in named if file.name in code), *self._data_names]
        return {name: Path(name).read_bytes() for name in names}
