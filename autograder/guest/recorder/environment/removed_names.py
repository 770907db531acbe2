"""Restores the names and arguments that the usual libraries removed, where the replacement is exact."""

import builtins
import ctypes
import functools
import inspect
import math
import operator
import sys
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
lazy from PIL import Image

from autograder.guest.recorder.environment.import_hooks import patch_on_import
from autograder.guest.recorder.trace_writer import TraceWriter

_NUMPY_REPLACEMENTS = {
    "float64": "float_",
    "complex128": "complex_ cfloat",
    "complex64": "singlecomplex",
    "longdouble": "longfloat",
    "clongdouble": "longcomplex clongfloat",
    "bytes_": "string_",
    "str_": "unicode_ str0",
    "bool_": "bool8",
    "intp": "int0",
    "uintp": "uint0",
    "nan": "NaN NAN",
    "inf": "Inf Infinity infty PINF",
    "asmatrix": "mat",
    "trapezoid": "trapz",
    "vstack": "row_stack",
    "prod": "product",
    "cumprod": "cumproduct",
    "all": "alltrue",
    "any": "sometrue",
    "round": "round_",
    "exceptions.VisibleDeprecationWarning": "VisibleDeprecationWarning",
    "exceptions.ComplexWarning": "ComplexWarning",
    "exceptions.RankWarning": "RankWarning",
    "exceptions.AxisError": "AxisError",
}
# `product` is left out because it would shadow the one from `itertools`.
_STAR_IMPORTED_NAMES = ("mat", "trapz", "NaN", "Inf", "float_", "row_stack", "asfarray", "in1d", "alltrue")
_NUMPY_PRIVATE_MODULES = (
    "lib.function_base",
    "lib.shape_base",
    "lib.twodim_base",
    "lib.type_check",
    "lib.polynomial",
    "lib.arraysetops",
    "lib.index_tricks",
    "linalg.linalg",
)
_COLOR_OPTIONS = ("c", "color", "facecolor", "facecolors", "edgecolor", "edgecolors")
_IGNORED_CONTOUR_OPTIONS = ("color", "c", "linewidth", "lw", "linestyle", "label")
_SEABORN_PLOTS = ("lmplot", "jointplot", "scatterplot", "lineplot", "regplot", "residplot", "barplot")
_PENALTY_OPTIONS: dict[str | None, dict[str, float]] = {
    "l2": {},
    "l1": {"l1_ratio": 1},
    "elasticnet": {},
    "none": {"C": np.inf},
    None: {"C": np.inf},
}
_IMMUTABLE_TYPE_FLAG = 1 << 8
_FLAGS_OFFSET = object.__basicsize__ + 19 * ctypes.sizeof(ctypes.c_void_p)
"""The offset of `tp_flags` in CPython's `PyTypeObject`."""


def restore_removed_names(writer: TraceWriter) -> None:
    """Patch each library when it is loaded. `writer` records behaviour that cannot be restored."""
    _patch_numpy()
    _restore_scalar_conversion()
    patch_on_import(
        {
            "scipy.integrate": lambda module: _patch_integrate(module, writer),
            "scipy.linalg": lambda module: _add_names(
                module, {x: getattr(np, x) for x in ("tril", "triu", "kron")}
            ),
            "scipy.optimize": _patch_optimize,
            "scipy.misc": _patch_image_functions,
            "scipy.ndimage": _patch_image_functions,
            "pandas": lambda module: _patch_pandas(module, writer),
            "matplotlib.pyplot": _patch_pyplot,
            "seaborn": _patch_seaborn,
            "sklearn.linear_model": _patch_linear_model,
        }
    )


def _add_names(owner: Any, members: Mapping[str, Any]) -> None:
    for name, value in members.items():
        if name not in vars(owner):
            setattr(owner, name, value)


def _patch_numpy() -> None:
    def convert_to_float_array(a: Any, dtype: Any = np.float64) -> Any:
        return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else np.float64)

    for replacement, names in _NUMPY_REPLACEMENTS.items():
        _add_names(np, dict.fromkeys(names.split(), operator.attrgetter(replacement)(np)))
    _add_names(np, {name: getattr(builtins, name) for name in ("float", "int", "complex", "object", "str")})
    members = {
        "NINF": -np.inf,
        "PZERO": 0.0,
        "NZERO": -0.0,
        "math": math,
        "warnings": warnings,
        "asfarray": convert_to_float_array,
        "asscalar": lambda a: a.item(),
        "msort": lambda a: np.sort(a, axis=0),
        "in1d": lambda *args, **kwargs: np.isin(*args, **kwargs).ravel(),
    }
    _add_names(np, members)
    # Editors used to complete imports from these private modules.
    for name in _NUMPY_PRIVATE_MODULES:
        package = np.linalg if name == "linalg.linalg" else np
        sys.modules.setdefault(f"numpy.{name}", package)
    _add_names(np.lib.npyio, {name: getattr(np, name) for name in ("load", "save", "loadtxt", "genfromtxt")})
    vars(np)["__all__"] = [*np.__all__, *_STAR_IMPORTED_NAMES]


def _restore_scalar_conversion() -> None:
    """Let an array of one element convert to a scalar, as in `float(a)`, `"%f" % a` and `b[0] = a`.

    `ndarray` is an immutable type, so its flag is cleared for the assignment. If the flag is not at the
    expected offset, nothing changes, and the resulting error is reported as a library difference.
    """
    flags = ctypes.c_ulong.from_address(id(np.ndarray) + _FLAGS_OFFSET)
    if flags.value != np.ndarray.__flags__:
        return

    def wrap_conversion(convert: Any) -> Any:
        return lambda array: convert(
            np.asarray(array).reshape(()) if array.ndim and array.size == 1 else array
        )

    flags.value &= ~_IMMUTABLE_TYPE_FLAG
    try:
        for name in ("__float__", "__int__", "__complex__"):
            setattr(np.ndarray, name, wrap_conversion(getattr(np.ndarray, name)))
    finally:
        flags.value |= _IMMUTABLE_TYPE_FLAG


def _patch_integrate(module: Any, writer: TraceWriter) -> None:
    def integrate_simpson(y: Any, x: Any = None, dx: float = 1.0, axis: int = -1, even: Any = None) -> Any:
        if np.shape(y)[axis] % 2 == 0 and even != "simpson":  # Versions differ on the last interval.
            writer.write_environment_issue("library_version", "simps with an even number of samples")
        return module.simpson(y, x=x, dx=dx, axis=axis)

    members = {"simps": integrate_simpson, "trapz": module.trapezoid, "cumtrapz": module.cumulative_trapezoid}
    _add_names(module, members)


def _patch_optimize(module: Any) -> None:
    minimize = module.minimize

    @functools.wraps(minimize)
    def minimize_from_flat_start(fun: Any, x0: Any, *args: Any, **options: Any) -> Any:
        # SciPy flattened `x0` before version 1.11.
        return minimize(fun, np.asarray(x0).ravel() if np.ndim(x0) > 1 else x0, *args, **options)

    module.minimize = minimize_from_flat_start


def _patch_image_functions(module: Any) -> None:
    """Restore `imread`. The other functions can be imported, since a program may use them late or never."""

    def read_image(name: Any, flatten: bool = False, mode: str | None = None) -> Any:
        image = Image.open(name)
        mode = "F" if flatten else mode or {"P": "RGB", "1": "L"}.get(image.mode)
        return np.array(image.convert(mode) if mode else image)

    def raise_removal_error(name: str, *_: Any, **__: Any) -> None:
        raise AttributeError(f"{module.__name__}.{name} was removed")

    removed = (
        ("imsave", "imresize", "imshow", "imrotate", "toimage") if module.__name__ == "scipy.misc" else ()
    )
    _add_names(
        module, {"imread": read_image} | {x: functools.partial(raise_removal_error, x) for x in removed}
    )


def _patch_pandas(pandas: Any, writer: TraceWriter) -> None:
    def convert_to_array(table: Any, columns: Any = None) -> Any:
        return (table if columns is None else table[list(columns)]).to_numpy(copy=True)

    def append_rows(table: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
        parts = other if isinstance(other, list) else [other]
        if isinstance(table, pandas.DataFrame) and not isinstance(parts[0], pandas.DataFrame):
            parts = [pandas.DataFrame(parts)]
        is_placeholder = isinstance(table, pandas.DataFrame) and not len(table)
        result = pandas.concat([table, *parts], ignore_index=ignore_index, **options)
        return result.infer_objects() if is_placeholder else result

    def report_chained_assignment(warning: Warning, *args: Any) -> None:
        Warning.__init__(warning, *args)
        writer.write_environment_issue("library_version", "chained assignment has no effect in pandas 3")

    def wrap_reader(read: Any) -> Any:
        @functools.wraps(read)
        def read_with_removed_options(source: Any, *args: Any, **options: Any) -> Any:
            options = dict(zip(["sep"], args, strict=False)) | options
            if options.pop("delim_whitespace", False):
                options["sep"] = r"\s+"
            if not options.pop("error_bad_lines", True):
                options["on_bad_lines"] = "skip"
            is_squeezed = options.pop("squeeze", False)
            table = read(source, *args[1:], **options)
            return table.squeeze("columns") if is_squeezed else table

        return read_with_removed_options

    pandas.read_csv, pandas.read_table = wrap_reader(pandas.read_csv), wrap_reader(pandas.read_table)
    for table_type in (pandas.DataFrame, pandas.Series):
        members = {"as_matrix": convert_to_array, "iteritems": table_type.items, "append": append_rows}
        _add_names(table_type, members)
    _add_names(pandas.DataFrame, {"applymap": pandas.DataFrame.map})
    pandas.errors.ChainedAssignmentError.__init__ = report_chained_assignment


def _patch_pyplot(pyplot: Any) -> None:
    get_axes, use_style, plot = pyplot.Figure.gca, pyplot.style.use, pyplot.Axes.plot
    scatter, contour = pyplot.Axes.scatter, pyplot.Axes.contour

    @functools.wraps(get_axes)
    def get_or_add_axes(figure: Any, **options: Any) -> Any:
        projection = "polar" if options.get("polar") else options.get("projection")
        if not options or (figure.axes and get_axes(figure).name == projection):
            return get_axes(figure)
        return figure.add_subplot(**options)

    @functools.wraps(use_style)
    def use_renamed_style(style: Any) -> None:
        def rename_style(name: Any) -> Any:
            renamed = name.replace("seaborn", "seaborn-v0_8", 1) if isinstance(name, str) else None
            return renamed if renamed in pyplot.style.available else name

        use_style(list(map(rename_style, style)) if isinstance(style, (list, tuple)) else rename_style(style))

    @functools.wraps(plot)
    def plot_matrices(axes: Any, *args: Any, **options: Any) -> Any:
        return plot(axes, *(np.asarray(x) if type(x) is np.matrix else x for x in args), **options)

    @functools.wraps(scatter)
    def scatter_without_fill(axes: Any, *args: Any, **options: Any) -> Any:
        empty_colors = {key: "none" for key in _COLOR_OPTIONS if type(x := options.get(key)) is str and not x}
        return scatter(axes, *args, **options | empty_colors)

    @functools.wraps(contour)
    def contour_without_line_options(axes: Any, *args: Any, **options: Any) -> Any:
        return contour(axes, *args, **{k: x for k, x in options.items() if k not in _IGNORED_CONTOUR_OPTIONS})

    pyplot.Axes.plot, pyplot.Axes.scatter = plot_matrices, scatter_without_fill
    pyplot.Axes.contour = contour_without_line_options
    pyplot.Figure.gca = get_or_add_axes
    pyplot.gca = lambda **options: pyplot.gcf().gca(**options)
    pyplot.style.use = use_renamed_style
    # A contour set used to hold one collection for each level, and is now the only one.
    collections = property(lambda contours: [contours] * len(contours.levels))
    _add_names(pyplot.matplotlib.contour.ContourSet, {"collections": collections})
    _add_names(pyplot.cm, {"get_cmap": pyplot.get_cmap})


def _patch_seaborn(seaborn: Any) -> None:
    def wrap_plot(plot: Any) -> Any:
        @functools.wraps(plot)
        def plot_with_positional_columns(*args: Any, **options: Any) -> Any:
            # Before version 0.12 the first parameters were `x` and `y`, and `height` was called `size`.
            if len(args) > 1 or (args and options.keys() & {"data", "y"} and "x" not in options):
                args, options = args[2:], dict(zip("xy", args, strict=False)) | options
            if plot.__name__ in ("lmplot", "jointplot") and "size" in options:
                options["height"] = options.pop("size")
            return plot(*args, **options)

        return plot_with_positional_columns

    for name in _SEABORN_PLOTS:
        setattr(seaborn, name, wrap_plot(getattr(seaborn, name)))


def _patch_linear_model(module: Any) -> None:
    initialize = module.LogisticRegression.__init__

    @functools.wraps(initialize)
    def initialize_with_penalty(model: Any, penalty: str | None = "l2", **options: Any) -> None:
        if options.get("multi_class") == "auto":
            del options["multi_class"]
        options.pop("n_jobs", None)
        initialize(model, **options | _PENALTY_OPTIONS[penalty])

    if "penalty" not in inspect.signature(initialize).parameters:
        module.LogisticRegression.__init__ = initialize_with_penalty
