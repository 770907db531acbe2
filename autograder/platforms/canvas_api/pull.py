"""Downloads an assignment's submissions into a directory that `grade PATH` reads."""

import html
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.intake import limits, names
from autograder.model.errors import UsageError
from autograder.model.limits import MB
from autograder.platforms.canvas_api.client import FAILED, CanvasClient, CanvasRequestError
from autograder.platforms.canvas_api.manifest import MANIFEST_NAME, Manifest, PulledSubmission, parse_manifest
from autograder.platforms.canvas_api.submissions import CanvasSubmission, build_identity, group_submissions
from autograder.platforms.student_matching import is_word_character
from autograder.platforms.uploads import ANONYMOUS_NAME
from autograder.results.output_directory import write_atomically

NO_SUBMISSION = "No submission"
NOT_DOWNLOADED = "Not downloaded, so the items will be pending"
RESUBMITTED = "Replaced by a resubmission"
_MAX_OWNER_BYTES = 80
_MAX_STEM_BYTES = 200


@dataclass
class PullResult:
    downloaded_count: int = 0
    unchanged_count: int = 0
    notices: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def pull_submissions(client: CanvasClient, directory: Path) -> PullResult:
    """Bring `directory` up to date. Only new and resubmitted work is downloaded; times are always renewed."""
    manifest, result = _read_manifest(directory, client.url), PullResult()
    stored_members = [
        member for pulled in manifest.submissions.values() for member in pulled.identity.members
    ]
    if any((member.name == ANONYMOUS_NAME) != client.is_anonymous for member in stored_members):
        raise UsageError(
            f"Anonymous grading was turned {'on' if client.is_anonymous else 'off'} after {directory} was "
            "pulled, so the students have other ids. Name another directory with --to."
        )
    submissions = client.list_submissions(client.is_anonymous)
    result.notices[NO_SUBMISSION] = [f"{s.name} ({s.platform_id})" for s in submissions if not s.submitted_at]
    stored_names = {
        member.platform_id: name
        for name, pulled in manifest.submissions.items()
        for member in pulled.identity.members[:1]
    }
    _write_manifest(directory, manifest)
    for group in group_submissions(submissions):
        name = stored_names.get(group[0].platform_id) or _make_directory_name(group)
        pulled = PulledSubmission(identity=build_identity(group), problem=_find_problem(group[0]))
        stored = manifest.submissions.get(name)
        if stored and (directory / name).is_dir() and _get_work_key(stored) == _get_work_key(pulled):
            result.unchanged_count += 1
        else:
            try:
                _replace_directory(
                    directory / name, {} if pulled.problem else _download_files(client, group[0])
                )
            except CanvasRequestError as error:
                result.notices[FAILED].append(f"{name}: {error}")
                continue
            result.downloaded_count += 1
            if stored and _get_work_key(stored) != _get_work_key(pulled):
                result.notices[RESUBMITTED].append(name)
        if pulled.problem:
            result.notices[NOT_DOWNLOADED].append(f"{name}: {pulled.problem}")
        if stored != pulled:
            manifest.submissions[name] = pulled
            _write_manifest(directory, manifest)
    return result


def _read_manifest(directory: Path, assignment_url: str) -> Manifest:
    """Return the manifest of `directory`. Raises UsageError if it holds anything but this assignment."""
    if not (directory / MANIFEST_NAME).exists():
        if any(directory.glob("*")):
            raise UsageError(
                f"{directory} holds files that were not pulled. Name another directory with --to."
            )
        return Manifest(assignment_url=assignment_url)
    manifest = parse_manifest((directory / MANIFEST_NAME).read_bytes())
    if manifest.assignment_url != assignment_url:
        raise UsageError(f"{directory} holds {manifest.assignment_url}. Name another directory with --to.")
    if invalid := [name for name in manifest.submissions if name != _sanitize_name(name)]:
        raise UsageError(f"{MANIFEST_NAME} names the directory {invalid[0]!r}. Pull into a new directory.")
    return manifest


def _write_manifest(directory: Path, manifest: Manifest) -> None:
    write_atomically(directory / MANIFEST_NAME, manifest.model_dump_json(indent=1).encode())


def _get_work_key(pulled: PulledSubmission) -> object:
    return pulled.identity.submitted_at, pulled.identity.attachment_ids


def _make_directory_name(group: Sequence[CanvasSubmission]) -> str:
    """Return the id that `group` has in Canvas's bulk download."""
    owner = "".join(filter(is_word_character, (group[0].group.name or group[0].name).lower()))
    return _sanitize_name(f"{_truncate_name(owner, _MAX_OWNER_BYTES)}_{group[0].platform_id}")


def _find_problem(submission: CanvasSubmission) -> str | None:
    if sum(file.size or 0 for file in submission.attachments) > limits.MAX_CONTENT_MB * MB:
        return f"The files are past the limit of {limits.MAX_CONTENT_MB} MB."
    if not (submission.attachments or submission.body or submission.url):
        return f"Canvas has no file for this submission of type {submission.submission_type!r}."
    return None


def _download_files(client: CanvasClient, submission: CanvasSubmission) -> dict[str, bytes]:
    if submission.submission_type == "online_url":  # Its attachment is Canvas's screenshot of the page.
        return {"link.html": f"<p>{html.escape(submission.url or '')}</p>".encode()}
    files: dict[str, bytes] = {}
    for file in submission.attachments:
        name = _sanitize_name(file.display_name)
        stem, suffix = _truncate_name(names.get_stem(name), _MAX_STEM_BYTES), names.get_suffix(name)[:10]
        is_taken = f"{stem}{suffix}".casefold() in map(str.casefold, files)
        files[f"{stem}{f' ({len(files)})' * is_taken}{suffix}"] = client.download_file(file)
    return files or {"text.html": (submission.body or "").encode(errors="replace")}


def _sanitize_name(name: str) -> str:
    """Return `name` as a single path component."""
    return re.sub(r'[\x00-\x1f/\\:*?"<>|]|^\.*$', "_", name)


def _truncate_name(name: str, max_bytes: int) -> str:
    return name.encode(errors="replace")[:max_bytes].decode(errors="ignore")


def _replace_directory(path: Path, files: dict[str, bytes]) -> None:
    """Make `path` hold exactly `files`. An interrupted call leaves no partial submission there."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".draft-") as temporary_directory:
        (draft := Path(temporary_directory, "new")).mkdir()
        for name, content in files.items():
            (draft / name).write_bytes(content)
        if path.exists():
            shutil.move(path, draft.with_name("old"))
        draft.rename(path)
