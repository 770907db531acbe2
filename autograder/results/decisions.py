"""The decision log, `decisions.jsonl`: an append-only file with one decision or entry revision a line."""

import codecs
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from autograder.model.errors import UsageError
from autograder.model.report import (
    AppliedDecision,
    AutomaticResult,
    ItemResult,
    Report,
    RubricEntry,
    Withdrawal,
    get_status,
)
from autograder.results.output_directory import OutputDirectory, get_stat_signature
from autograder.results.rubric_entries import EntryCatalog, EntryRevision, build_catalog, compute_score

_TRUNCATION_MARKER = b" <cut short>"
"""Terminates the partial line of a killed writer, to distinguish it from a corrupt decision."""
_OPTIONAL_FIELDS = (
    "title",
    "entries",
    "score_offset",
    "stale",
    "moved_from",
    "number",
    "replaces",
    "deleted",
)


class ItemKey(NamedTuple):
    """Identifies the item that a decision applies to. A title of None matches any title."""

    id: str
    title: str | None


class Decision(BaseModel):
    """One line of the log. It covers a whole group of students, so that a group is decided atomically."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    version: Literal[1] = 1
    item: str
    title: str | None = None
    score: float | None = Field(ge=0, description="None withdraws the earlier decision")
    max_score: float
    comment: str = ""
    entries: tuple[RubricEntry, ...] = Field((), description="As they were; `score` follows later edits")
    score_offset: float = Field(0, description="Added to the points that `entries` leave")
    by: str
    at: datetime
    students: dict[str, str] = Field(description="Each student, with the fingerprint of the work seen")
    stale: str | None = Field(None, description="Why the decision needs another look")
    moved_from: ItemKey | None = Field(None, description="The item that no longer has this decision")

    @model_validator(mode="after")
    def _validate_score(self) -> Decision:
        if (self.score or 0) > self.max_score:
            raise ValueError(f"score {self.score} exceeds max_score {self.max_score}")
        return self

    @property
    def key(self) -> ItemKey:
        return ItemKey(self.item, self.title)

    def is_older_than(self, time: datetime) -> bool:
        """Compare with `time`. Either value may lack a time zone."""
        return self.at.timestamp() < time.timestamp()

    def copy_to(
        self, student: str, key: ItemKey, stale: str | None = None, moved_from: ItemKey | None = None
    ) -> Decision:
        """Return the same decision for `student` alone, on the item `key`."""
        students = {student: self.students[student]}
        changes = {"item": key.id, "title": key.title, "stale": stale or self.stale}
        return self.model_copy(update=changes | {"students": students, "moved_from": moved_from})


type LogLine = Decision | EntryRevision


@dataclass(frozen=True)
class Decisions:
    """A snapshot of the log: the last decision for each student and item, and the entries' revisions."""

    by_student: dict[str, dict[ItemKey, Decision]] = field(default_factory=dict)
    revisions: tuple[EntryRevision, ...] = ()
    _content: bytes = b""
    _stat_signature: tuple[int, ...] = ()

    @staticmethod
    def load(output_directory: OutputDirectory) -> Decisions:
        """Return the current snapshot. It is cached, and only appended lines are parsed again."""
        path = get_decisions_path(output_directory)
        if not (stat_signature := get_stat_signature(path)):
            return Decisions()
        cached = _snapshot_cache.get(path, Decisions())
        if stat_signature == cached._stat_signature:
            return cached
        content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        if not content.startswith(cached._content):
            cached = Decisions()
        appended = _parse_lines(path, content[len(cached._content) :], cached._content.count(b"\n") + 1)
        current = cached.with_decisions(list(appended))
        complete_lines = content[: content.rfind(b"\n") + 1]
        _snapshot_cache[path] = snapshot = Decisions(
            current.by_student, current.revisions, complete_lines, stat_signature
        )
        return snapshot

    def with_decisions(self, lines: Sequence[LogLine]) -> Decisions:
        """Return the snapshot that results from appending `lines`."""
        decisions = [line for line in lines if isinstance(line, Decision)]
        revisions = (*self.revisions, *(line for line in lines if isinstance(line, EntryRevision)))
        students = {student for decision in decisions for student in decision.students}
        changed = {student: dict(self.get_all(student)) for student in students}
        for decision in decisions:
            for student in decision.students:
                _supersede_decisions(changed[student], decision)
        return Decisions(self.by_student | changed, revisions) if lines else self

    def get_all(self, student: str) -> dict[ItemKey, Decision]:
        """Return the decisions of `student`, including those on items that left the rubric."""
        return self.by_student.get(student, {})

    def get_latest(self, student: str, item_id: str, title: str) -> Decision | None:
        decisions = self.get_all(student)
        return decisions.get(ItemKey(item_id, title)) or decisions.get(ItemKey(item_id, None))

    def get_catalog(self, item: ItemResult, report: Report) -> EntryCatalog:
        return build_catalog(self.revisions, item, report)

    def apply_to(self, report: Report) -> Report:
        """Return `report` with exactly the decisions and withdrawals of this snapshot."""
        items, withdrawals = [], {}
        for item in report.items:
            decision = self.get_latest(report.student, item.id, item.title)
            catalog = self.get_catalog(item, report) if decision and decision.entries else {}
            items.append(_apply_decision(remove_decision(item), decision, report, catalog))
            if decision and decision.score is None:
                withdrawals[item.id] = Withdrawal(by=decision.by, at=decision.at)
        return report.model_copy(update={"items": items, "withdrawals": withdrawals})


_snapshot_cache: dict[Path, Decisions] = {}


def get_decisions_path(output_directory: OutputDirectory) -> Path:
    return output_directory.root.absolute() / "decisions.jsonl"


def append_decision(output_directory: OutputDirectory, line: LogLine) -> None:
    """Store `line` durably, or raise OSError and store nothing."""
    with output_directory.get_lock("decision-log"):
        _append_lines(get_decisions_path(output_directory), [line])


def append_derived_decisions(
    output_directory: OutputDirectory, derive: Callable[[Decisions], Sequence[LogLine]]
) -> Sequence[LogLine]:
    """Store and return what `derive` computes from the log, with no other write in between."""
    if not derive(Decisions.load(output_directory)):
        return []
    with output_directory.get_lock("decision-log"):
        decisions = derive(Decisions.load(output_directory))
        _append_lines(get_decisions_path(output_directory), decisions)
    return decisions


def _append_lines(path: Path, lines: Sequence[LogLine]) -> None:
    with open(path, "a+b", buffering=0, opener=partial(os.open, mode=0o600)) as file:
        file.seek(0)
        content = file.readall()
        tail = content.removeprefix(codecs.BOM_UTF8).rpartition(b"\n")[2]
        unwritten = b"" if not tail else _TRUNCATION_MARKER + b"\n" if _is_truncated(tail) else b"\n"
        for line in lines:
            unset = {name for name in _OPTIONAL_FIELDS if getattr(line, name, None) in (None, (), 0)}
            unwritten += line.model_dump_json(exclude=unset).encode() + b"\n"
        try:
            while unwritten:
                unwritten = unwritten[file.write(unwritten) :]
            os.fsync(file.fileno())
        except OSError:
            # A line that lacks only its newline would count as stored.
            file.truncate(len(content))
            raise


def _supersede_decisions(decisions: dict[ItemKey, Decision], decision: Decision) -> None:
    """Add `decision` to one student's `decisions`, and remove those that it replaces."""
    if decision.moved_from:
        decisions.pop(decision.moved_from, None)
    elif decision.title is None:
        for key in [key for key in decisions if key.id == decision.item]:
            del decisions[key]
    else:
        decisions.pop(ItemKey(decision.item, None), None)
    decisions[decision.key] = decision


@cache
def _get_line_adapter() -> TypeAdapter[LogLine]:
    def get_tag(line: Any) -> str:
        return "revision" if isinstance(line, dict) and "entry" in line else "decision"

    tagged = Annotated[Decision, Tag("decision")] | Annotated[EntryRevision, Tag("revision")]
    return TypeAdapter(Annotated[tagged, Discriminator(get_tag)])


def _is_truncated(last_line: bytes) -> bool:
    """Return True if `last_line`, which has no newline, is incomplete. Editors may omit that newline."""
    try:
        Decision.model_validate_json(last_line)
    except ValidationError as error:
        return "EOF while parsing" in error.errors()[0]["msg"] or last_line.endswith(b"\0")
    return False


def _parse_lines(path: Path, content: bytes, first_line_number: int) -> Iterator[LogLine]:
    lines = content.split(b"\n")
    if _is_truncated(lines[-1]):
        lines.pop()
    for line_number, line in enumerate(lines, first_line_number):
        if not line.strip() or line.rstrip().endswith(_TRUNCATION_MARKER):
            continue
        try:
            yield _get_line_adapter().validate_json(line)
        except ValidationError as error:
            first_error = error.errors()[0]
            reason = ": ".join([*map(str, first_error["loc"][1:]), first_error["msg"]])
            raise UsageError(
                f"{path}, line {line_number}, is not a version 1 decision in UTF-8 ({reason}). "
                "Correct or delete that line."
            ) from None


def remove_decision(item: ItemResult) -> ItemResult:
    """Return `item` with its automatic result."""
    if item.decided is None:
        return item
    return item.model_copy(update={**dict(item.decided.automatic), "decided": None})


def _apply_decision(
    item: ItemResult, decision: Decision | None, report: Report, catalog: EntryCatalog
) -> ItemResult:
    if decision is None or decision.score is None:
        return item
    stale = decision.stale
    if decision.students[report.student] != report.fingerprint:
        stale = stale or "The submission changed after this decision."
    elif decision.max_score != item.max_score:
        stale = stale or f"The item's points changed from {decision.max_score:g} to {item.max_score:g}."
    elif removed := [entry.comment for entry in decision.entries if entry.id not in catalog]:
        stale = stale or f"The item no longer has the entry {removed[0]!r}."
    entries = [catalog[entry.id].entry if entry.id in catalog else entry for entry in decision.entries]
    is_recomputed = entries and not stale
    decided = AppliedDecision(
        score=compute_score(item.max_score, entries, decision.score_offset)
        if is_recomputed
        else decision.score,
        comment=decision.comment,
        entries=entries,
        score_offset=decision.score_offset,
        by=decision.by,
        at=decision.at,
        automatic=AutomaticResult(status=item.status, score=item.score),
        stale=stale,
    )
    # If the decision is stale, neither it nor the automatic score is known to be correct.
    status, score = (
        ("needs_review", None) if stale else (get_status(decided.score, item.max_score), decided.score)
    )
    return item.model_copy(update={"status": status, "score": score, "decided": decided})
