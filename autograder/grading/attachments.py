"""What a TA may want to look at beside the scores."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

from autograder.grading.grader import SubmissionGrader
from autograder.intake.programs import is_notebook
from autograder.model.report import Attachment, AttachmentKind
from autograder.tables.decode import decode_text
from autograder.trace.run import VISIBLE, Run

type _Content = tuple[AttachmentKind, str, str, bytes]
"""The kind, name, blob suffix and content of an attachment."""

MAX_TEXT_BYTES = 200_000
MAX_OUTPUT_LENGTH = 20_000
MAX_FILES = 40
"""The files whose text the staff page holds. All others are attached as documents."""
_HEADER_BYTES = 4096
_TEXT_SUFFIXES = (".txt", ".ipynb")
_DOCUMENT_SUFFIXES = (
    *(".pdf", ".doc", ".docx", ".odt"),
    *(".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg", ".heic"),
)


def collect_attachments(grader: SubmissionGrader, cited: list[str]) -> list[tuple[Attachment, bytes]]:
    """Return every submitted file and the output. `cited` holds the paths that findings name."""
    files, run = grader.submission.files, grader.runs.get(VISIBLE, Run())
    rubric = grader.assignment.rubric
    matches = [grader.file_matches[name] for name, file in rubric.files.items() if file.role != "other"]
    paths = [
        *grader.program.paths,
        *(path for match in matches for path in match.paths + match.ambiguous_paths),
        *run.sources,
        *cited,
    ]
    primary = [path for path in dict.fromkeys(paths) if path in files][:MAX_FILES]
    contents = [
        form for path in primary for form in _list_file_forms(path, files[path], run.sources.get(path))
    ]
    if output := _format_transcript(run):
        contents.append(("output", "Output", ".txt", output.encode()))
    others = {path: content for path, content in files.items() if path not in primary}
    return [*map(_attach_content, contents), *attach_documents(others)]


def attach_documents(files: Mapping[str, bytes]) -> list[tuple[Attachment, bytes]]:
    """Return each of `files` unchanged, as a document."""
    return [
        _attach_content(("document", path, _choose_suffix(path, content), content))
        for path, content in sorted(files.items())
    ]


def _attach_content(content: _Content) -> tuple[Attachment, bytes]:
    return Attachment.for_content(*content), content[-1]


def _list_file_forms(path: str, content: bytes, source: str | None) -> Iterator[_Content]:
    """Yield the text in which findings count lines, and the original `content` if it differs.

    `source` is the text that was run, which for a notebook is its flattened cells.
    """
    suffix, text = _choose_suffix(path, content), None
    if suffix in _TEXT_SUFFIXES:
        flattened = source.encode() if suffix == ".ipynb" and source is not None else content
        text = decode_text(flattened[: 4 * MAX_TEXT_BYTES]).encode(errors="replace")[:MAX_TEXT_BYTES]
        yield "code", path, ".txt", text
    if text != content:
        yield "document", path, suffix, content


def _choose_suffix(path: str, content: bytes) -> str:
    """Return the suffix for the blob of `path`. The original one, such as `.html`, could run scripts."""
    suffix = PurePosixPath(path).suffix.lower()
    if is_notebook(path, content):
        return ".ipynb"
    if suffix in _DOCUMENT_SUFFIXES:
        return suffix
    if content.startswith(b"%PDF-"):
        return ".pdf"
    return ".bin" if "\0" in decode_text(content[:_HEADER_BYTES]) else ".txt"


def _format_transcript(run: Run) -> str:
    printed = [line.text for line in run.lines if line.line or line.file not in run.files]
    text = "\n".join([*printed, *dict.fromkeys(run.remarks), *map(run.format_error, run.problems)])
    half = MAX_OUTPUT_LENGTH // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n[...]\n{text[-half:]}"
