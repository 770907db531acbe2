"""Moves decisions with their items when a rubric edit changes item ids or titles."""

from collections.abc import Iterable, Sequence

from autograder.model.report import Report
from autograder.results.decisions import Decision, Decisions, ItemKey


def get_item_keys(report: Report) -> list[ItemKey]:
    return [ItemKey(item.id, item.title) for item in report.items]


def move_decisions(old_keys: Sequence[ItemKey], report: Report, decisions: Decisions) -> list[Decision]:
    """Return the log lines that adapt the student's `decisions` from the items `old_keys` to `report`.

    A decision moves if its item is identified with certainty. Otherwise each candidate gets a stale copy.
    """
    student, new_keys, old_titles = report.student, get_item_keys(report), dict(old_keys)
    if old_keys == new_keys:
        return []
    lines = []
    for logged_key, decision in decisions.get_all(student).items():
        key = ItemKey(logged_key.id, logged_key.title or old_titles.get(logged_key.id))
        targets, is_certain = _match_item(key, old_keys, new_keys)
        if is_certain and targets == [key]:
            continue
        if is_certain:
            moves = [decision.copy_to(student, targets[0], moved_from=logged_key)]
        else:
            # The title keeps the original from applying to another item that takes over its id.
            moves = [decision.copy_to(student, key, moved_from=logged_key)] if key != logged_key else []
            reason = f"This decision was made on {key.id} ({key.title}), which may not be this item."
            if decision.score is not None:
                moves += [decision.copy_to(student, target, reason) for target in targets]
        lines += [move for move in moves if not _has_newer_decision(decisions, student, move)]
    return lines


def find_orphaned_items(decisions: Decisions, student: str, keys: Iterable[tuple[str, str]]) -> list[str]:
    """Return the ids of the items that `student` has a decision on, and that are not among `keys`."""
    titles = dict(keys)
    return [
        key.id
        for key, decision in decisions.get_all(student).items()
        if decision.score is not None and (key.id not in titles or key.title not in (None, titles[key.id]))
    ]


def _has_newer_decision(decisions: Decisions, student: str, move: Decision) -> bool:
    existing = decisions.get_all(student).get(move.key)
    return existing is not None and move.is_older_than(existing.at)


def _match_item(
    key: ItemKey, old_keys: Sequence[ItemKey], new_keys: Sequence[ItemKey]
) -> tuple[list[ItemKey], bool]:
    """Return the items among `new_keys` that `key` may denote, and whether the single match is certain."""
    if key.title is None:
        return [key], True
    old_ids, new_ids = [old.id for old in old_keys], [new.id for new in new_keys]
    old_titles = {old.title for old in old_keys}
    old_namesakes = [old for old in old_keys if old.title == key.title]
    new_namesakes = [new for new in new_keys if new.title == key.title]
    added = [new for new in new_keys if new not in old_keys]
    retitled = [new for new in added if new.id == key.id and new.title not in old_titles]

    if key not in old_keys:  # The item left the rubric earlier, or the previous report is missing.
        if key in new_keys:
            return [key], True
        return [new for new in added if new.title == key.title or new in retitled], False
    if key in new_keys and (len(old_namesakes) == 1 or old_namesakes == new_namesakes):
        return [key], True
    if len(old_namesakes) == len(new_namesakes) == 1:
        return new_namesakes, True
    if old_ids == new_ids and (key in new_keys or retitled or not new_namesakes):
        return [new_keys[new_ids.index(key.id)]], True
    if new_namesakes:
        return new_namesakes + retitled, False
    unmatched = [new for new in added if new.title not in old_titles]
    # If several titles changed along with the ids or their order, the ids may have been reassigned.
    kept_order = [item_id for item_id in new_ids if item_id in old_ids] == old_ids
    if retitled and (kept_order or unmatched == retitled):
        return retitled, True
    return unmatched, False
