"""The private names of CPython and of libraries that the grader depends on.

A library may rename any of them in a minor release, so `grade doctor` checks that each one still exists.
"""

import importlib.util
import pkgutil
from collections.abc import Callable
from typing import Any

lazy from matplotlib.figure import Figure
lazy from matplotlib.patches import FancyArrow, FancyArrowPatch
lazy from matplotlib.transforms import Affine2D

MODULE_ATTRIBUTES = (
    "_multiprocessing:SemLock._rebuild",
    "_posixshmem:shm_open",
    "atexit:_clear",
    "atexit:_run_exitfuncs",
    "multiprocessing.connection:Connection._send_bytes",
    "multiprocessing.context:_concrete_contexts",
    "multiprocessing.context:_default_context._default_context",
    "multiprocessing.heap:Arena._dir_candidates",
    "random:_inst",
    "sys:_getframe",
    "sys:_getframemodulename",
    "threading:_shutdown",
    "numpy:__expired_attributes__",
    "numpy.random.bit_generator:_coerce_to_uint32_array",
    "numpy.random.bit_generator:randbits",
    "numpy.random.mtrand:_rand",
    "scipy.stats:norm._rvs",
    "matplotlib._pylab_helpers:Gcf.destroy_all",
    "matplotlib._pylab_helpers:Gcf.get_all_fig_managers",
    "IPython.core.interactiveshell:InteractiveShell._format_exception_for_storage",
    "IPython.core.interactiveshell:InteractiveShell._tee",
    "IPython.core.magics.execution:Timer",
    "_pytest.assertion.rewrite:rewrite_asserts",
    "_pytest.fixtures:FixtureManager.parsefactories",
)
"""Names in the `module:attribute` form of `pkgutil.resolve_name`."""

OPTIONAL_ATTRIBUTES = {
    "pandas": (
        "pandas:DataFrame._update_inplace",
        "pandas:Series._update_inplace",
        "pandas.io.common:check_parent_directory",
    ),
    "threadpoolctl": ("threadpoolctl:_HAS_PROCFS",),
}
"""Such names for each library that need not be installed."""

ASSIGNED_ATTRIBUTES = (
    ("multiprocessing.connection:SocketListener.__init__", "_address"),
    ("multiprocessing.connection:SocketListener.__init__", "_last_accepted"),
    ("_pytest.fixtures:pytest_sessionstart", "_fixturemanager"),
    ("pytest:Function.instance.fget", "_instance"),
    ("pytest:Function.obj.fget", "_obj"),
    ("pytest_jsonreport.plugin:JSONReport.__init__", "_json_tests"),
    ("canvasapi.requester:Requester.__init__", "_session"),
)
"""Each is a function, and an instance attribute that the function assigns."""


def _make_3d_axes() -> Any:
    return Figure().add_subplot(projection="3d")


def _make_colorbar_axes() -> Any:
    figure = Figure()
    return figure.colorbar(figure.add_subplot().imshow([[0, 1]])).ax


INSTANCE_ATTRIBUTES: dict[str, tuple[Callable[[], object], tuple[str, ...]]] = {
    "matplotlib.transforms:Affine2D": (Affine2D, ("_parents",)),
    "matplotlib.patches:FancyArrow": (lambda: FancyArrow(0, 0, 1, 1), ("_x", "_y", "_dx", "_dy")),
    "matplotlib.patches:FancyArrowPatch": (lambda: FancyArrowPatch((0, 0), (1, 1)), ("_posA_posB",)),
    "mpl_toolkits.mplot3d.art3d:Path3DCollection": (
        lambda: _make_3d_axes().scatter(0, 0, 0),
        ("_offsets3d",),
    ),
    "mpl_toolkits.mplot3d.art3d:Line3DCollection": (
        lambda: _make_3d_axes().quiver(0, 0, 0, 1, 1, 1),
        ("_segments3d",),
    ),
    "mpl_toolkits.mplot3d.art3d:Poly3DCollection": (
        lambda: _make_3d_axes().bar3d(0, 0, 0, 1, 1, 1),
        ("_faces", "_invalid_vertices"),
    ),
    "matplotlib.contour:QuadContourSet": (
        lambda: Figure().add_subplot().contour([[0, 1], [1, 2]]),
        ("_contour_generator",),
    ),
    "matplotlib.axes:Axes": (_make_colorbar_axes, ("_children", "_colorbar")),
}
"""For each class, a function that makes an instance, and the attributes that only an instance has."""


def find_missing_private_names() -> list[str]:
    """Return the listed names that the installed libraries lack. It does not import pyplot."""
    installed = filter(importlib.util.find_spec, OPTIONAL_ATTRIBUTES)
    names = [*MODULE_ATTRIBUTES, *(name for library in installed for name in OPTIONAL_ATTRIBUTES[library])]
    missing_names = [name for name in names if _resolve_name(name) is None]
    for function_name, attribute in ASSIGNED_ATTRIBUTES:
        code = getattr(_resolve_name(function_name), "__code__", None)
        if code is None or attribute not in code.co_names:
            missing_names.append(f"{attribute} in {function_name}")
    for class_name, (make_instance, attributes) in INSTANCE_ATTRIBUTES.items():
        instance = make_instance()
        missing_names += [f"{class_name}.{name}" for name in attributes if not hasattr(instance, name)]
    return missing_names


def _resolve_name(name: str) -> object:
    try:
        return pkgutil.resolve_name(name)
    except ImportError, AttributeError:
        return None
