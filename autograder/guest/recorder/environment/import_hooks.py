"""Patches a library when the program imports it, so that a run loads no library that it does not use."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

type Patch = Callable[[Any], None]


class _PatchingFinder:
    def __init__(self, patches: Mapping[str, Patch]) -> None:
        self._patches = patches

    def find_spec(self, name: str, path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        if name not in self._patches:
            return None
        later_finders = sys.meta_path[sys.meta_path.index(self) + 1 :]
        finder = next(
            (x for x in later_finders if isinstance(x, _PatchingFinder) and name in x._patches), None
        )
        spec = (finder or PathFinder).find_spec(name, path)
        # A subclass of the loader would mean a student's module of the same name.
        if spec is None or type(spec.loader) is not SourceFileLoader:
            return None
        execute_module = spec.loader.exec_module

        def execute_and_patch(module: ModuleType) -> None:
            execute_module(module)
            self._patches[name](module)

        spec.loader.exec_module = execute_and_patch  # type: ignore[method-assign]
        return spec


def patch_on_import(patches: Mapping[str, Patch]) -> None:
    """Call each of `patches` with the module that its key names: now if it is loaded, or else on import."""
    for name, patch in patches.items():
        if name in sys.modules:
            patch(sys.modules[name])
    sys.meta_path.insert(0, _PatchingFinder(patches))
