"""Lets a program move, resize and rename a figure's window, although the grader opens none."""

from typing import Any

from autograder.guest.recorder.environment.import_hooks import patch_on_import


class _Window:
    """Accepts every call of a Tk, Qt or wx window's methods."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *_, **__: None


def install_windows() -> None:
    """Give each figure manager a `window`, and each canvas its former `set_window_title`."""

    def patch_backend(module: Any) -> None:
        module.FigureManagerBase.window = _Window()
        module.FigureCanvasBase.set_window_title = lambda *_: None

    patch_on_import({"matplotlib.backend_bases": patch_backend})
