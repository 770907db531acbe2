"""Where the class lost points, by item and by mistake."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from autograder.model.report import Status
from autograder.reports.summary import ItemSummary, Summary, count_item_statuses


class Loss(NamedTuple):
    student: str
    item_id: str
    """The first item on which the student lost points for this cause."""
    points: float


class Cause(NamedTuple):
    mistake: str | None
    description: str
    losses: list[Loss]
    """One for each student, the largest first."""

    @property
    def points(self) -> float:
        return round(sum(loss.points for loss in self.losses), 6)


@dataclass(frozen=True)
class ItemLosses:
    item: ItemSummary
    statuses: Counter[Status]
    causes: list[Cause]
    pending_students: list[str]

    @property
    def points(self) -> float:
        return round(sum(cause.points for cause in self.causes), 6)


def list_item_losses(summaries: Sequence[Summary]) -> list[ItemLosses]:
    """Return the statuses and the causes of lost points for each item, in the rubric's order."""
    answers = defaultdict[str, list[tuple[str, ItemSummary]]](list)
    for summary in summaries:
        for item in summary.items:
            answers[item.id].append((summary.student, item))
    return [
        ItemLosses(
            item,
            statuses,
            _group_by_cause((student, answer) for student, answer in answers[item.id] if answer.lost_points),
            [student for student, answer in answers[item.id] if answer.score is None],
        )
        for item, statuses in count_item_statuses(summaries)
    ]


def list_mistake_losses(summaries: Sequence[Summary]) -> list[Cause]:
    """Return the points that each named mistake cost over all items, the most frequent mistake first."""
    answers = ((summary.student, item) for summary in summaries for item in summary.items if item.mistake)
    return _group_by_cause(answers)


def _group_by_cause(answers: Iterable[tuple[str, ItemSummary]]) -> list[Cause]:
    groups: dict[tuple[str | None, str], tuple[str, dict[str, Loss]]] = {}
    for student, item in answers:
        _, losses = groups.setdefault((item.mistake, "" if item.mistake else item.cause), (item.cause, {}))
        earlier = losses.get(student, Loss(student, item.id, 0))
        losses[student] = earlier._replace(points=round(earlier.points + item.lost_points, 6))
    causes = [
        Cause(mistake, description, sorted(losses.values(), key=lambda loss: -loss.points))
        for (mistake, _), (description, losses) in groups.items()
    ]
    return sorted(causes, key=lambda cause: (-len(cause.losses), -cause.points))
