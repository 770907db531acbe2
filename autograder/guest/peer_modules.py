"""Stand-ins for the modules that notebooks of nbgrader and otter courses import."""

import re
import sys
from types import ModuleType
from typing import Any
lazy import unittest


class _OtterNotebook:
    """`otter.Notebook`. Its checks and exports do nothing, because the grader runs its own tests."""

    def __init__(self, *_: Any, **__: Any) -> None:
        pass

    def check(self, *_: Any, **__: Any) -> None:
        pass

    check_all = export = to_pdf = run_plugin = add_plugin_files = check


def _get_nose_tool(name: str) -> Any:
    """Return `name` of `nose.tools`, which has the assertions of `unittest` in snake case."""
    if name.startswith("__") and name != "__all__":
        raise AttributeError(name)
    case = unittest.TestCase()
    tools = {
        re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", method): getattr(case, method)
        for method in dir(case)
        if re.fullmatch("assert[A-Z][A-Za-z]*", method)
    }
    tools |= {
        f"{alias}s": tools[alias] for alias in ("assert_equal", "assert_not_equal", "assert_almost_equal")
    }
    tools |= {"eq_": case.assertEqual, "ok_": case.assertTrue}
    if name not in (*tools, "__all__"):
        raise AttributeError(f"module 'nose.tools' has no attribute {name!r}")
    return tools.get(name, list(tools))


def install_peer_modules() -> None:
    """Make `otter` and `nose.tools` importable. nose does not run on current Python versions."""
    otter, nose, tools = map(ModuleType, ("otter", "nose", "nose.tools"))
    vars(otter).update(Notebook=_OtterNotebook)
    vars(nose).update(tools=tools, __path__=[])
    vars(tools).update(__getattr__=_get_nose_tool)
    for module in (otter, nose, tools):
        sys.modules.setdefault(module.__name__, module)
