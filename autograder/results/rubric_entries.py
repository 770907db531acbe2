"""The shared entries of an item: those of the rubric, overlaid with the revisions that TAs made."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from autograder.model.report import ItemResult, Report, RubricEntry


class EntryRevision(BaseModel):
    """A line of the decision log that creates, edits or deletes an entry."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    version: Literal[1] = 1
    item: str
    title: str
    entry: RubricEntry
    by: str
    number: int | None = Field(None, ge=1, description="The number key, unless the rubric has the entry")
    replaces: RubricEntry | None = Field(None, description="The rubric's version of the entry at the time")
    deleted: bool = False

    def applies_to(self, item: ItemResult, report: Report) -> bool:
        """Return True if this revision's item is now `item` of `report`, under any one of id and title."""
        namesakes = [other.id for other in report.items if other.title == self.title]
        return item.id == (namesakes[0] if len(namesakes) == 1 else self.item)


class NumberedEntry(NamedTuple):
    number: int
    entry: RubricEntry


type EntryCatalog = dict[str, NumberedEntry]
"""The entries of one item by id, in the order of their numbers."""


def build_catalog(revisions: Iterable[EntryRevision], item: ItemResult, report: Report) -> EntryCatalog:
    """Return the current entries of `item` in `report`, given `revisions` in the order of the log.

    A revision of an entry from the rubric holds until the rubric changes that entry.
    """
    latest = {revision.entry.id: revision for revision in revisions if revision.applies_to(item, report)}
    from_rubric = {entry.id: entry for entry in item.staff.entries}
    reserved = {revision.number for revision in latest.values()}
    free_numbers = (number for number in itertools.count(1) if number not in reserved)
    numbered = []
    for entry_id in from_rubric | latest:
        revision, original = latest.get(entry_id), from_rubric.get(entry_id)
        number = (revision and revision.number) or next(free_numbers)
        if revision and (original is None or original == revision.replaces):
            numbered += [] if revision.deleted else [NumberedEntry(number, revision.entry)]
        elif original:
            numbered.append(NumberedEntry(number, original))
    return {
        numbered_entry.entry.id: numbered_entry
        for numbered_entry in sorted(numbered, key=lambda numbered_entry: numbered_entry.number)
    }


def find_free_number(catalog: EntryCatalog, item: ItemResult) -> int:
    """Return a number for a new entry of `item` that shifts none of the numbers in `catalog`."""
    numbers = {numbered.number for numbered in catalog.values()}
    in_rubric = [catalog[entry.id].number for entry in item.staff.entries if entry.id in catalog]
    first = max([len(item.staff.entries), *in_rubric]) + 1
    return next(number for number in itertools.count(first) if number not in numbers)


def compute_score(max_score: float, entries: Sequence[RubricEntry], score_offset: float) -> float:
    """Return `max_score` less the deductions of `entries` plus `score_offset`, within 0 and `max_score`."""
    score = max_score - sum(entry.deduction for entry in entries) + score_offset
    return min(max_score, max(0.0, round(score, 6)))
