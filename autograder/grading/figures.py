"""Turns a submission's stored figures into attachments, and decides which are drawn while grading."""

import contextlib
import re
from collections.abc import Sequence
from typing import Literal

from autograder.execution.figures import draw_figures
from autograder.grading.grader import SubmissionGrader
from autograder.guest.figure_format import LIMIT_REACHED, PNG_PREFIX, STORED_PREFIX
from autograder.model.report import Attachment, ItemResult
from autograder.rubric.model import RubricItem
from autograder.trace.run import VISIBLE, Run

type FigurePolicy = Literal["all", "needed", "none"]
"""Whose figures are drawn while grading. `needed` means those with a plot item that is not passed."""

_PLOT_WORDS = re.compile(r"plot|figure|graph|chart|histogram|contour|image|picture", re.IGNORECASE)


def collect_figures(
    grader: SubmissionGrader, results: Sequence[ItemResult], policy: FigurePolicy
) -> list[tuple[Attachment, bytes]]:
    """Return an attachment and its content for each figure. `results` is in the order of the rubric's items.

    The blob of a drawn figure ends in `.png`, and that of a stored one in `.figure`. A figure that staff
    cannot see has an empty `.txt` blob, and its name is a sentence that gives the cause.
    """
    contents = grader.runs.get(VISIBLE, Run()).pictures
    stored = {index: content for index, content in enumerate(contents) if content.startswith(STORED_PREFIX)}
    is_needed = any(
        _is_plot_item(item) and result.status != "passed"
        for item, result in zip(grader.assignment.rubric.items, results, strict=True)
    )
    if stored and (policy == "all" or (policy == "needed" and is_needed)):
        # After an error of the sandbox the figures stay stored, and the scores stand.
        with contextlib.suppress(RuntimeError, OSError):
            stored = dict(zip(stored, draw_figures(grader.cache.run, list(stored.values())), strict=True))
    return [_attach_figure(index + 1, stored.get(index, content)) for index, content in enumerate(contents)]


def _is_plot_item(item: RubricItem) -> bool:
    """The code of a custom check is opaque, so the item's id and title tell whether it judges a plot."""
    kind: str = getattr(item.deciding_check, "kind", "")
    is_named_as_plot = bool(_PLOT_WORDS.search(f"{item.id} {item.title}"))
    return kind.startswith("plot") or (is_named_as_plot and not item.manual)


def _attach_figure(number: int, content: bytes) -> tuple[Attachment, bytes]:
    name = f"Figure {number}"
    if content.startswith(PNG_PREFIX):
        suffix = ".png"
    elif content.startswith(STORED_PREFIX):
        suffix = ".figure"
    else:
        is_limit = content == LIMIT_REACHED
        name += " and any later ones are past the limit for one run." if is_limit else " cannot be drawn."
        suffix, content = ".txt", b""
    return Attachment.for_content("figure", name, suffix, content), content
