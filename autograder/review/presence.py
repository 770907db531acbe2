"""Which answers are open in which browser tab, shared by all servers on one output directory."""

import contextlib
import time
from collections.abc import Iterable

from pydantic import BaseModel, TypeAdapter

from autograder.results.output_directory import OutputDirectory, write_atomically

CLAIM_TIMEOUT_SECONDS = 90
"""Longer than the minute to which browsers slow the timers of a hidden tab."""


class _Claim(BaseModel):
    by: str
    item: str
    students: list[str]
    expires_at: float


_CLAIMS = TypeAdapter(dict[str, _Claim])


def claim_answers(
    output_directory: OutputDirectory,
    tab: str,
    by: str,
    item_id: str,
    groups: Iterable[list[str]],
    is_forced: bool,
) -> tuple[list[str], dict[str, str]]:
    """Record that `tab` now shows the first of `groups` that no other tab has open, or none.

    With `is_forced`, the first group is taken in any case. Return the claimed students, and the TA who has
    each other answer to `item_id` open. Claims only steer TAs apart, so a failure to store one is ignored.
    """
    path = output_directory.root / ".locks" / "open-answers.json"
    with output_directory.get_lock("open-answers"):
        claims: dict[str, _Claim] = {}
        with contextlib.suppress(OSError, ValueError):
            claims = _CLAIMS.validate_json(path.read_bytes())
        claims = {
            key: claim for key, claim in claims.items() if key != tab and claim.expires_at > time.time()
        }
        others = {student: c.by for c in claims.values() if c.item == item_id for student in c.students}
        students = next((group for group in groups if is_forced or others.keys().isdisjoint(group)), [])
        if students:
            expires_at = time.time() + CLAIM_TIMEOUT_SECONDS
            claims[tab] = _Claim(by=by, item=item_id, students=students, expires_at=expires_at)
        with contextlib.suppress(OSError):
            write_atomically(path, _CLAIMS.dump_json(claims))
    return students, others
