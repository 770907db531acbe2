"""The record schema: everything that the recorder can tell the grader.

On the wire a record is one MessagePack array, of its tag followed by its fields. `TraceWriter` writes a
program's records, and `draw_figures` those of the images that it draws. `autograder.trace.decode` reads both.
The servers of calls only filter packed records by their tag.
"""

from typing import Any, NamedTuple

type PackedArray = tuple[int, tuple[int, ...], bytes | None]
"""An array's key, shape and float64 content. The content is sent only with the first use of the key."""


NO_EXPRESSION = -1
IMAGINARY_NOISE_RTOL = 1e-9
"""Imaginary parts up to this share of the largest entry are rounding errors, as after an inverse FFT."""


class Expression(NamedTuple):
    """Where the value at one position in the source comes from."""

    kind: str
    """`literal`, `copy` of a stored value, `selection` of one by control flow, `call` or `operation`."""
    callee: str
    formula: int
    """A checksum of the operators and function names, or 0 if there are fewer than two."""
    operands: tuple[str, ...]
    """The names of the variables and attributes that it reads."""


class ExpressionRecord(NamedTuple):
    """Precedes the first value record that has `key` as its `expression`."""

    key: int
    kind: str
    callee: str
    formula: int
    operands: tuple[str, ...]


class NumberRecord(NamedTuple):
    file: str
    line: int
    role: str
    name: str
    call: str
    value: float
    expression: int = NO_EXPRESSION


class ArrayRecord(NamedTuple):
    file: str
    line: int
    role: str
    name: str
    call: str
    key: int
    shape: tuple[int, ...]
    content: bytes | None
    expression: int = NO_EXPRESSION


class ComplexRecord(NamedTuple):
    """A number or an array with an imaginary part. `content` is complex128."""

    file: str
    line: int
    role: str
    name: str
    call: str
    shape: tuple[int, ...]
    content: bytes
    expression: int = NO_EXPRESSION


class ReadFilesRecord(NamedTuple):
    """All files in the workspace that the run has read. Without this record they are unknown."""

    paths: tuple[str, ...]


class DrawsRecord(NamedTuple):
    """The results of one sampler that was called with one shape, from one call stack."""

    file: str
    line: int
    family: str
    first_parameter: float
    second_parameter: float
    shape: tuple[int, ...]
    """Of the result of one call."""
    content: bytes


class PrintRecord(NamedTuple):
    file: str
    line: int
    text: str


class DeferredPrintRecord(NamedTuple):
    """Text past the output limit, which is buffered until the run ends."""

    file: str
    line: int
    text: str
    record_count: int
    """The number of records that had been written when `text` was printed."""


class TruncationRecord(NamedTuple):
    """The output passed its limit. The last record of this type in a stream supersedes the earlier ones."""

    may_hide_results: bool


class FigureRecord(NamedTuple):
    file: str
    line: int
    panels: tuple[Any, ...]
    """For each axes: caption parts, whether the ticks are named, and (kind, label, *PackedArray) series."""


class ImageRecord(NamedTuple):
    content: bytes
    """One of the forms in `figure_format`. Only the sandbox may open it."""


class SourceRecord(NamedTuple):
    file: str
    text: str


class ErrorRecord(NamedTuple):
    file: str
    line: int
    class_name: str
    message: str
    missing_module: str
    builtin_class_name: str
    """The name of the exception's nearest built-in base class."""


class LimitRecord(NamedTuple):
    file: str
    line: int
    limit: str


class MappedPathRecord(NamedTuple):
    file: str
    line: int


class RemarkRecord(NamedTuple):
    text: str


class EnvironmentRecord(NamedTuple):
    kind: str
    detail: str
    file: str
    line: int


class FlagRecord(NamedTuple):
    name: str
    """`seeded`, `incomplete` or `cells_out_of_order`: the attribute of the run that becomes true."""


class CallRecord(NamedTuple):
    """The values that the model solution yields. A test's calls use `call_protocol` instead."""

    outcome: str
    """Always `returned`."""
    content: bytes | str
    """The encoded values and errors of the rubric's expressions, and the requested variables."""


type Record = (
    ExpressionRecord
    | NumberRecord
    | ArrayRecord
    | ComplexRecord
    | ReadFilesRecord
    | DrawsRecord
    | PrintRecord
    | DeferredPrintRecord
    | TruncationRecord
    | FigureRecord
    | ImageRecord
    | SourceRecord
    | ErrorRecord
    | LimitRecord
    | MappedPathRecord
    | RemarkRecord
    | EnvironmentRecord
    | FlagRecord
    | CallRecord
)

RECORD_TAGS: dict[type, str] = {
    ExpressionRecord: "expression",
    NumberRecord: "number",
    ArrayRecord: "array",
    ComplexRecord: "complex",
    ReadFilesRecord: "read_files",
    DrawsRecord: "draws",
    PrintRecord: "print",
    DeferredPrintRecord: "deferred_print",
    TruncationRecord: "truncation",
    FigureRecord: "figure",
    ImageRecord: "picture",
    SourceRecord: "source",
    ErrorRecord: "error",
    LimitRecord: "limit",
    MappedPathRecord: "mapped",
    RemarkRecord: "remark",
    EnvironmentRecord: "environment",
    FlagRecord: "flag",
    CallRecord: "call",
}
