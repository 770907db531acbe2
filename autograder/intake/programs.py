"""Recognizes programs by content, and tells them from modules, tests and empty starters. Runs nothing."""

import io
import json
import re
import tokenize
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from autograder.guest.octave import syntax
from autograder.guest.recorder.notebook import get_cell_source, list_cells
from autograder.intake import names
from autograder.model.limits import MB
from autograder.model.python_source import parse_python
from autograder.tables.decode import decode_text

MAX_SCANNED_BYTES = MB
_HEADER_BYTES = 4096
_MAX_NOTEBOOK_BYTES = 64 * MB
_MAX_JSON_VALUES = 2_000_000
_MAX_TEXT_SCRIPT_BYTES = 128 << 10
_MAX_TEXT_SOURCES = 20

_ZIP_PREFIX = b"PK\x03\x04"
_MATLAB_KERNELS = ("matlab", "octave")
_NOTEBOOK_ERRORS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
_TEXT_SUFFIXES = ("", ".txt", ".text", ".json", ".pyw", ".py3", ".python", ".ipy")
_SCIENTIFIC_PACKAGES = frozenset({"numpy", "scipy", "matplotlib", "pandas", "sklearn"})
_NOTEBOOK_START = re.compile(r'\s*\{\s*"(?:cells|worksheets|metadata|nbformat|nbformat_minor)"\s*:')
_DOCUMENT_START = re.compile(r"\s*(?:%PDF-|\{\\rtf|<[!?a-zA-Z])")
_CODING_LINE = re.compile(r"\A((?:[^\r\n]*(?:\r\n?|\n))?[ \t\f]*#[^\r\n]*?coding[:=][ \t]*)[-\w.]+")
_PYTHON_STATEMENT = re.compile(
    r"^(?:(?:lazy )?(?:import [\w.]+(?: as \w+)? *(?:[,;#\r]|$)|from [\w.]+ import )|def \w+\(|print\()", re.M
)
_DOCUMENTATION_STEM = re.compile(r"read_?me|license|requirements|makefile|dockerfile")
_SUPPORT_STEM = re.compile(r"tests?|test_.*|.*_tests?|conftest|setup|__init__|noxfile")
# An unclosed string runs to the end, so that no quote is scanned twice.
_COMMENT_OR_STRING = re.compile(
    r'''#[^\n]*|""".*?(?:"""|\Z)|\'\'\'.*?(?:\'\'\'|\Z)|"[^"\n]*"?|'[^'\n]*'?''', re.S
)
_IMPORT = re.compile(r"(?:from +([\w.]{1,200}) +)?import +([^;]{1,500})|%run +(?:-\w +)?(\S{1,200})")
_DEFINITION = re.compile(r"[rRuU]?$|[\s@)\]}]|(?:lazy|import|from|def|class) |\w+ *=[^(]*$")
_MATLAB_SCRIPT_CALL = re.compile(r"""(?:run[ ('"]+)?(\w+)(?:\.m)?['"()]*""")
_PLACEHOLDER = re.compile(
    r"[rRuU]?|pass|\.\.\.|(?:import|from) [^;]*|%matplotlib.*|raise NotImplementedError.*"
)


@dataclass(frozen=True)
class Source:
    """What a scan of one source file found."""

    has_code: bool = True
    """False for a file with only imports, comments and placeholders."""
    is_support: bool = False
    """Whether the file is named like a test or a packaging script."""
    imports: frozenset[str] = frozenset()
    only_defines: bool = False
    is_matlab: bool = False
    is_function_file: bool = False
    obstacle: str = ""
    """Why the file cannot be run, as a clause for the student. Empty if it can."""


def is_notebook(path: str, content: bytes) -> bool:
    """Return whether the program at `path`, which holds `content`, is a Jupyter notebook."""
    header = decode_text(content[:_HEADER_BYTES])
    is_json = names.get_suffix(path) == ".ipynb" and header.lstrip().startswith("{")
    return is_json or bool(_NOTEBOOK_START.match(header))


def is_matlab(path: str, content: bytes) -> bool:
    """Return whether the program at `path`, which holds `content`, runs under Octave."""
    if is_notebook(path, content):
        return _inspect_notebook(content).is_matlab
    return names.get_suffix(path) in names.MATLAB_SUFFIXES


def read_notebook_code(content: bytes) -> str:
    """Return the text of the code cells of the notebook `content`, or "" if it is damaged or too large."""
    return _read_notebook_text(content, _get_notebook_code)


def read_notebook_output(content: bytes) -> str:
    """Return the saved text outputs of the notebook `content`, or "" if it is damaged or too large."""
    return _read_notebook_text(content, _get_notebook_output)


def strip_comments(path: str, content: bytes) -> str:
    """Return the code of the program at `path`, which holds `content`, without comments and whitespace."""
    if is_notebook(path, content):
        code = read_notebook_code(content)
    else:
        code = decode_text(content[:MAX_SCANNED_BYTES])
    if is_matlab(path, content):
        statements = syntax.split_statements(code[:_MAX_TEXT_SCRIPT_BYTES])
        code = "".join(syntax.join_tokens(statement.tokens) for statement in statements)
    else:
        code = _COMMENT_OR_STRING.sub(lambda x: "" if x[0].startswith(("#", '"""', "'''")) else x[0], code)
    return "".join(code.split())


def normalize_program(content: bytes) -> bytes:
    """Return the program `content` in an encoding that Python reads, with the same line numbers.

    Valid UTF-8, and source whose coding line names another known encoding, are returned unchanged, as is
    a live script.
    """
    if content.startswith(_ZIP_PREFIX):
        return content
    with suppress(SyntaxError, UnicodeDecodeError):
        encoding, _ = tokenize.detect_encoding(io.BytesIO(content).readline)
        if encoding.startswith("utf-8"):
            content.decode(encoding)
        return content
    return _CODING_LINE.sub(r"\1utf-8", decode_text(content)).encode()


def inspect_sources(files: Mapping[str, bytes]) -> dict[str, Source]:
    """Return a `Source` for each of `files` that holds code, in any language and under any text suffix."""
    sources = {}
    text_paths = []
    for path in sorted(files):
        if names.get_suffix(path) in names.PYTHON_SUFFIXES:
            sources[path] = inspect_source(path, files[path])
        elif names.get_suffix(path) in names.MATLAB_SUFFIXES:
            sources[path] = _inspect_matlab_file(path, files[path])
        elif names.get_suffix(path) in names.OTHER_CODE_SUFFIXES:
            sources[path] = Source(obstacle="it is neither Python nor MATLAB code, so it cannot be run")
        elif _is_code_in_text_file(path, files[path]):
            text_paths.append(path)
    return sources | {path: _inspect_text_file(path, files[path]) for path in text_paths[:_MAX_TEXT_SOURCES]}


def inspect_source(path: str, content: bytes) -> Source:
    """Scan the script or notebook at `path`, which holds `content`."""
    header = decode_text(content[:_HEADER_BYTES])
    if "\0" in header or _DOCUMENT_START.match(header):
        source = Source(obstacle="it holds a document or binary data, not Python code, so it cannot be run")
    elif is_notebook(path, content):
        source = _inspect_notebook(content)
    else:
        source = _scan_code(decode_text(content[:MAX_SCANNED_BYTES]))
        source = replace(source, has_code=source.has_code or len(content) > MAX_SCANNED_BYTES)
    return replace(source, is_support=bool(_SUPPORT_STEM.fullmatch(names.get_original_stem(path))))


def select_programs(sources: Mapping[str, Source]) -> list[str]:
    """Return the paths in `sources` that hold code and are neither tests nor imported modules."""
    return [
        path
        for is_matlab in (False, True)
        for path in _select_in_language({p: x for p, x in sources.items() if x.is_matlab == is_matlab})
    ]


def _select_in_language(sources: Mapping[str, Source]) -> list[str]:
    paths = [path for path, source in sources.items() if source.has_code and not source.is_support]
    imported = {module for path in paths for module in sources[path].imports - {names.get_stem(path)}}
    programs = [
        path
        for path in paths
        if names.get_suffix(path) not in (".py", ".m") or names.get_stem(path) not in imported
    ]
    # A MATLAB function without inputs is a program only if there is no script.
    scripts = [path for path in programs if not sources[path].is_function_file]
    mains = [path for path in programs if not sources[path].only_defines]
    return scripts or mains or programs or paths


def _inspect_matlab_file(path: str, content: bytes) -> Source:
    if content.startswith(_ZIP_PREFIX):  # Only the sandbox opens a live script.
        return Source(is_matlab=True)
    text = decode_text(content[:_MAX_TEXT_SCRIPT_BYTES])
    if "\0" in text or _DOCUMENT_START.match(text):
        return Source(obstacle="it holds a document or binary data, not MATLAB code, so it cannot be run")
    statements = syntax.split_statements(text)
    signature = syntax.find_file_signature(statements)
    # A script is called by a statement that holds only its name, or by `run`.
    lines = [syntax.join_tokens(statement.tokens).strip() for statement in statements]
    return Source(
        has_code=any(lines),
        is_support=bool(_SUPPORT_STEM.fullmatch(names.get_original_stem(path))),
        imports=frozenset(match[1] for match in map(_MATLAB_SCRIPT_CALL.fullmatch, lines) if match),
        only_defines=bool(signature and signature.inputs),
        is_matlab=True,
        is_function_file=signature is not None,
    )


def _is_code_in_text_file(path: str, content: bytes) -> bool:
    if names.get_suffix(path) not in _TEXT_SUFFIXES or names.get_basename(path).startswith("."):
        return False
    if _DOCUMENTATION_STEM.fullmatch(names.get_original_stem(path)):
        return False
    if names.get_suffix(names.get_stem(path)) in names.PYTHON_SUFFIXES:
        return True
    text = decode_text(content[: 4 * _HEADER_BYTES])
    if _NOTEBOOK_START.match(text):
        return '"cell_type"' in text or '"nbformat"' in text
    return "\0" not in text and bool(_PYTHON_STATEMENT.search(text))


def _inspect_text_file(path: str, content: bytes) -> Source:
    """Scan a file whose suffix does not declare Python. A script must parse, or it may be prose."""
    source = inspect_source(path, content)
    if source.obstacle or is_notebook(path, content):
        return source
    if len(content) <= _MAX_TEXT_SCRIPT_BYTES and parse_python(decode_text(content)):
        return source
    return replace(source, obstacle="it holds code, but cannot be run as a Python script")


def _inspect_notebook(content: bytes) -> Source:
    """Scan the notebook `content`. One that is too large to parse here is assumed to hold Python."""
    if _exceeds_notebook_limits(content):
        return Source()
    try:
        notebook = json.loads(decode_text(content))
        code, language = _get_notebook_code(notebook), _get_notebook_language(notebook)
    except _NOTEBOOK_ERRORS:
        return Source(obstacle="it is a damaged notebook, so it cannot be run")
    source = _scan_code(code) if len(code) <= MAX_SCANNED_BYTES else Source()
    # Editors leave stale kernel metadata, so an import of a Python package overrides it.
    if source.has_code and "python" not in language.lower() and not source.imports & _SCIENTIFIC_PACKAGES:
        if language.lower() in _MATLAB_KERNELS:
            return Source(is_matlab=True)
        return replace(source, obstacle=f"its kernel language is {language[:20]!r}, so it cannot be run")
    return source


def _exceeds_notebook_limits(content: bytes) -> bool:
    return len(content) > _MAX_NOTEBOOK_BYTES or sum(map(content.count, b"[{,")) > _MAX_JSON_VALUES


def _read_notebook_text(content: bytes, get_text: Callable[[Any], str]) -> str:
    try:
        text = "" if _exceeds_notebook_limits(content) else get_text(json.loads(decode_text(content)))
    except _NOTEBOOK_ERRORS:
        return ""
    return text.encode(errors="replace").decode()  # JSON can hold lone surrogates.


def _get_code_cells(notebook: Any) -> list[Any]:
    """Return the code cells of `notebook`, in format 3 or 4."""
    return [cell for cell in list_cells(notebook) if cell.get("cell_type") == "code"]


def _get_notebook_code(notebook: Any) -> str:
    return "\n".join(map(get_cell_source, _get_code_cells(notebook)))


def _get_notebook_output(notebook: Any) -> str:
    outputs = [output for cell in _get_code_cells(notebook) for output in cell.get("outputs") or []]
    return "\n".join("".join(o.get("text") or o.get("data", {}).get("text/plain") or "") for o in outputs)


def _get_notebook_language(notebook: Any) -> str:
    metadata = notebook.get("metadata") or {}
    kernel, language_info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    language = str(kernel.get("language") or language_info.get("name") or "python")
    return "python" if language == "plaintext" else language


def _scan_code(code: str) -> Source:
    lines = _COMMENT_OR_STRING.sub("", "\n".join(code.splitlines())).split("\n")
    statements = [line.strip().removeprefix("lazy ") for line in lines]
    imports: set[str] = set()
    for match in filter(None, map(_IMPORT.match, statements)):
        imports.update(re.findall(r"\w+", re.sub(r" as +\w+", "", " ".join(match.groups("")))))
    return Source(
        has_code=not all(map(_PLACEHOLDER.fullmatch, statements)),
        imports=frozenset(imports),
        only_defines=all(map(_DEFINITION.match, lines)),
    )
