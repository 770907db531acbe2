"""Decides whether the grader's environment, rather than the program, may have caused an error."""

import re
import sys
import traceback
from types import ModuleType
from typing import Any
lazy import difflib
lazy import pkgutil

import numpy as np

from autograder.guest.recorder.environment.sources import StudentSources

MAX_CHAINED_ERRORS = 5
MISSPELLING_SIMILARITY = 0.8

_CHANGING_LIBRARIES = ("pandas", "seaborn", "sklearn", "scipy", "matplotlib")
"""Libraries that have removed more names and arguments than can be listed."""
_NETWORK_MODULES = ("socket", "ssl", "http.client", "urllib.request", "urllib3", "requests")
_DISPLAY_MODULES = re.compile(r"_?tkinter|turtle|PyQt\d|PySide\d|wx|gi")
_WINDOW_NAMES = re.compile(r"'Figure(?:Manager|Canvas)\w*' object|\.(?:window|toolbar)\.")
_REMOVED_MODULES = re.compile(
    "imp|distutils|asyncore|asynchat|cgi|cgitb|imghdr|sndhdr|audioop|aifc|sunau|chunk|crypt|pipes|telnetlib|"
    "uu|xdrlib|lib2to3|parser|formatter|cPickle|cStringIO|StringIO|Tkinter|urllib2|urlparse|Queue|"
    "ConfigParser|__builtin__|sets|msvcrt|winsound|winreg"
)
_PYTHON_2_NAMES = re.compile("xrange|raw_input|unicode|unichr|long|basestring|execfile|reduce|reload|cmp")
_PYTHON_2_SYNTAX = re.compile(
    r"^\s*(?:print|exec) +[^\s(=]|^\s*print[\"']|^\s*except +[\w.]+ *, *\w+ *:|^\s*raise +\w+ *,|<>|\b\d+L\b",
    re.M,
)
_PYTHON_VERSION_MESSAGES = re.compile(
    r"Missing parentheses in call to|inconsistent use of tabs|"
    r"'dict' object has no attribute '(?:has_key|iter(?:items|keys|values))'|"
    r"'(?:map|zip|filter|dict_(?:keys|values|items))' object (?:is not subscriptable|has no attribute)|"
    r"object of type '(?:map|zip|filter)' has no len|"
    r"'range' object (?:does not support item|has no attribute)|"
    r"module 'time' has no attribute 'clock'|cannot import name 'clock' from 'time'|"
    r"module 'collections' has no attribute '[A-Z]|from 'collections'|'gcd' from 'fractions'|'izip'|"
    r"module 'sys' has no attribute 'maxint'|module 'os' has no attribute 'startfile'"
)
_LIBRARY_VERSION_MESSAGES = re.compile(
    r"was removed|no longer supported|only 0-dimensional arrays can be converted|"
    r"3-dimensional vectors, but they are 2|Unable to avoid copy|'x0' must only have one dimension|"
    r"keyword grid_b is not|assignment destination is read-only|output array is read-only|"
    r"'numpy\.float64' object has no attribute '(?:values|iloc)'|"  # `np.sum(frame)` gave a series.
    r"real number, not 'Series'|Invalid value .* for dtype|out of bounds for u?int\d|"
    r"DataFrame\.\w+\(\) takes .* positional|read_(?:csv|table)\(\) takes 1 positional|"
    r"unexpected keyword argument '(?:normed|delim_whitespace|error_bad_lines|squeeze|base[xy]|nonpos[xy]|"
    r"use_line_collection|sym_pos|eigvals|turbo|r?cond|newshape|interpolation|normalize|multi_class|n_iter|"
    r"squared|sparse|tol|even|axisbg|hold|papertype|frameon)'|fillna\(\) got an unexpected keyword"
)
_STYLE_MESSAGES = re.compile(
    r"color|RGBA|not a valid value|unexpected keyword|Unrecognized|must be increasing"
)
_SIGNATURE_MESSAGE = re.compile(
    r"(\w+)(?:\.\w+)?\(\) "
    r"(?:got an unexpected keyword argument '\w+'$|got multiple values|takes .* positional)"
)
_REMOVED_ATTRIBUTES = {
    "numpy": "rank alen unicode chararray ptp itemset tostring newbyteorder",
    "scipy": "misc imread imresize imsave toimage derivative comb factorial logsumexp quadrature romberg "
    "pinv2 expm2 expm3 tri interp2d spline hann hanning hamming blackman gaussian boxcar kaiser cwt ricker "
    "itemfreq binom_test sph_harm lpmn A H",
    "pandas": "ix get_values get_value set_value sort order lookup mad np datetime Panel rolling_mean "
    "scatter_matrix from_csv convert_objects reshape swapaxes ravel",
    "matplotlib": "hold ishold register_cmap normpdf bivariate_normal griddata set_window_title w_xaxis "
    "w_yaxis w_zaxis set_axis_bgcolor set_color_cycle plot_date tostring_rgb collections label spectral",
    "mpl_toolkits": "w_xaxis w_yaxis w_zaxis",
    "sklearn": "cross_validation grid_search joblib load_boston fetch_mldata get_feature_names "
    "plot_confusion_matrix plot_roc_curve Imputer",
    "IPython": "set_matplotlib_formats display",
}
_REMOVED_SUBMODULES = re.compile(
    r"scipy\.(?:misc|weave|\w+\.\w+)|sklearn\.(?:cross_validation|grid_search|externals.*|datasets\.samples_g.*)|"
    r"pandas\.(?:tools|util\.testing).*|matplotlib\.finance|numpy\.(?:dual|distutils|matlib|core.*|lib\..*)"
)


def find_error_cause(error: BaseException, location: tuple[str, int], sources: StudentSources) -> str | None:
    """Return the kind of environment issue behind `error`, raised at `location`, or None for a plain bug."""
    current: BaseException | None = error
    for _ in range(MAX_CHAINED_ERRORS):
        if current is None:
            break
        if kind := _classify_error(current, location, sources):
            return kind
        is_translation = isinstance(current, (SystemExit, OSError)) or _is_raise_statement(location, sources)
        current = current.__cause__ or (current.__context__ if is_translation else None)
    return None


def _is_raise_statement(location: tuple[str, int], sources: StudentSources) -> bool:
    return bool(re.search(r"\braise\b", sources.get_line(location)))


def _classify_error(error: BaseException, location: tuple[str, int], sources: StudentSources) -> str | None:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    modules = {str(frame.f_globals.get("__name__")) for frame in frames}
    message = str(error)
    if type(error) is KeyboardInterrupt:
        return "interrupt"
    if isinstance(error, EOFError) and "reading a line" in message:
        return "input"
    if isinstance(error, OSError) and not modules.isdisjoint(_NETWORK_MODULES):
        return "network"
    if isinstance(error, FileNotFoundError):
        return "shell_command" if "subprocess" in modules else "missing_file"
    if isinstance(error, ModuleNotFoundError):
        return _classify_missing_module(error.name or "")
    if type(error).__name__ == "TclError" or (isinstance(error, ImportError) and "libtk" in message):
        return "display"
    if _WINDOW_NAMES.search(f"{message} {sources.get_line(location)}"):
        return "display"
    if isinstance(error, UnicodeDecodeError) and error.encoding == "utf-8":
        return "encoding"
    if isinstance(error, ImportError) and "google.colab" in message:
        return "library_version"
    if _lacks_argument(error, sources.get_line(location), modules, sources):
        return "arguments"
    if _is_python_version_error(error, location, sources):
        return "python_version"
    if _LIBRARY_VERSION_MESSAGES.search(message) and not _is_raise_statement(location, sources):
        is_too_large = "only 0-dimensional" in message and np.ndarray.__float__.__name__ == "<lambda>"
        return None if is_too_large else "library_version"
    if _is_removed_attribute(error) or _is_library_signature_error(error, sources):
        return "library_version"
    if _STYLE_MESSAGES.search(message) and any(module.startswith("matplotlib.") for module in modules):
        return "library_version"  # Matplotlib used to ignore many style arguments that it now rejects.
    is_series_lookup = isinstance(error, KeyError) and "pandas.core.series" in modules
    if is_series_lookup and message.lstrip("-").isdigit() and "pandas.core.indexes.range" not in modules:
        return "library_version"  # pandas 2 fell back to the position.
    return None


def _classify_missing_module(name: str) -> str | None:
    if _DISPLAY_MODULES.fullmatch(name):
        return "display"
    if _REMOVED_MODULES.fullmatch(name):
        return "python_version"
    package, _, submodule = name.rpartition(".")
    is_removed = _REMOVED_SUBMODULES.fullmatch(name) or name.startswith("google.colab.")
    paths = getattr(sys.modules.get(package), "__path__", [])
    siblings = [module.name for module in pkgutil.iter_modules(paths)]
    is_renamed = f"_{submodule}" in siblings
    return (
        "library_version"
        if is_removed or is_renamed or _is_unknown_name(package, submodule, siblings)
        else None
    )


def _is_unknown_name(module: str, name: str, valid_names: list[str]) -> bool:
    """Return whether `module` belongs to a library, and `name` is no misspelling of one of `valid_names`."""
    is_library = module.partition(".")[0] in _CHANGING_LIBRARIES
    return is_library and not difflib.get_close_matches(name, valid_names, 1, MISSPELLING_SIMILARITY)


def _lacks_argument(error: BaseException, line: str, modules: set[str], sources: StudentSources) -> bool:
    if isinstance(error, SystemExit):
        is_parser = not modules.isdisjoint(("argparse", "optparse", "click.core", "docopt", "fire.core"))
        return is_parser or sources.has_match(r"\b(?:argv|parse_args)\b")
    if isinstance(error, (IndexError, ValueError, AssertionError, TypeError)) and "argv" in line:
        return True
    if isinstance(error, (IndexError, NameError)) and sources.has_match(r"\bargv\b"):
        name = getattr(error, "name", None)
        return sources.has_match(rf"\b{name} *=.*\bargv\b") if name else bool(re.search(r"\barg\w*\[", line))
    return "None" in str(error) and len(sys.argv) == 1 and sources.has_match(r"\bparse_args\b")


def _is_python_version_error(
    error: BaseException, location: tuple[str, int], sources: StudentSources
) -> bool:
    if _PYTHON_VERSION_MESSAGES.search(str(error)):
        return True
    if isinstance(error, SyntaxError):
        return bool(_PYTHON_2_SYNTAX.search(error.text or "")) or sources.has_match(r"(?m)^\s*print *$")
    return isinstance(error, NameError) and bool(_PYTHON_2_NAMES.fullmatch(error.name or ""))


def _is_removed_attribute(error: BaseException) -> bool:
    """Return whether `error` is about a name that an earlier version of its library had."""
    owner: Any = getattr(error, "obj", None)
    if isinstance(error, AttributeError) and error.name:
        name = error.name
        module = owner.__name__ if isinstance(owner, ModuleType) else type(owner).__module__
    elif isinstance(error, ImportError) and (match := re.match(r"cannot import name '(\w+)'", str(error))):
        name, module = match[1], error.name or ""
        owner = sys.modules.get(module)
        if module.partition(".")[0] in _REMOVED_ATTRIBUTES and "." in module and name in vars(np):
            return True
    else:
        return False
    if _is_unknown_name(module, name, dir(owner if isinstance(owner, ModuleType) else type(owner))):
        return True
    if (module == "scipy" and name in vars(np)) or (module == "numpy" and name in np.__expired_attributes__):
        return True
    return name in _REMOVED_ATTRIBUTES.get(module.partition(".")[0], "").split()


def _is_library_signature_error(error: BaseException, sources: StudentSources) -> bool:
    """Return whether a library other than NumPy rejects arguments that an earlier version may have accepted.

    A misspelled keyword does not count, because Python's message then ends in a suggestion.
    """
    match = _SIGNATURE_MESSAGE.match(str(error)) if isinstance(error, TypeError) else None
    if not match or sources.has_match(rf"\b(?:def|class) +{match[1]}\b"):
        return False
    modules = (
        module for name, module in list(sys.modules.items()) if name.partition(".")[0] in _CHANGING_LIBRARIES
    )
    owners = {getattr(vars(module).get(match[1]), "__module__", None) for module in modules if module}
    return any(str(owner).partition(".")[0] in _CHANGING_LIBRARIES for owner in owners)
