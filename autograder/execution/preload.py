"""Selects the slow imports that the fork server makes once, so that each run inherits them."""

import re
from collections.abc import Mapping, Sequence

from autograder.intake.programs import is_notebook
from autograder.rubric.model import get_project_name

# IPython imports most of these when a shell is created or a magic is first used.
_SHELL_MODULES = (
    "autograder.guest.recorder.shell",
    "IPython.display",
    *(f"IPython.core.{name}" for name in ("application", "logger", "oinspect")),
    *(f"IPython.core.magics.{name}" for name in ("basic", "config", "namespace", "osm", "script")),
)
# A fixed list: a student must not choose what runs outside the sandbox.
_SUBMODULES = {
    "scipy": ("linalg", "io", "stats", "optimize", "special", "spatial", "interpolate", "signal", "sparse"),
    "numpy": ("polynomial",),
    "sklearn": ("linear_model", "model_selection", "metrics", "preprocessing", "pipeline", "decomposition"),
    "IPython": ("display",),
}
_IMPORT_NAMES = {"scikit-learn": "sklearn", "scikit-image": "skimage", "pillow": "PIL"}
_IMPORT = re.compile(rb"\b(?:from|import) +([\w., ]{1,200})")
_IPYTHON = re.compile(rb"IPython|get_ipython")


def _is_code(path: str, content: bytes) -> bool:
    return path.lower().endswith(".py") or is_notebook(path, content)


def find_preload_modules(files: Mapping[str, bytes], packages: Sequence[str]) -> list[str]:
    """Return the modules that the programs in `files` need, among the defaults and `packages`."""
    code = {path: content for path, content in files.items() if _is_code(path, content)}
    imports = b" ".join(clause for content in code.values() for clause in _IMPORT.findall(content))
    words = set(re.findall(r"\w+", imports.decode()))
    installed = [_IMPORT_NAMES.get(name, name.replace("-", "_")) for name in map(get_project_name, packages)]
    needs_shell = any(
        is_notebook(path, content) or _IPYTHON.search(content) for path, content in code.items()
    )
    modules = list(_SHELL_MODULES) if needs_shell else []
    for library in filter(words.__contains__, ["numpy", "scipy", "IPython", *installed]):
        modules += [
            library,
            *(f"{library}.{submodule}" for submodule in _SUBMODULES.get(library, ()) if submodule in words),
        ]
    return modules
