"""Renders stored figures in the sandbox. Outside it they are opaque bytes."""

import contextlib
from collections.abc import Sequence

from autograder.guest.figure_format import NOT_DRAWABLE, PNG_PREFIX
from autograder.guest.records import ImageRecord
from autograder.model.limits import Limits
from autograder.sandbox import Sandbox
from autograder.sandbox.result import SandboxCall
from autograder.trace.decode import decode_records

DRAW_ENTRY = "autograder.guest.draw_figures:draw_figures"
DRAW_LIMITS = Limits(cpu_seconds=30, wall_seconds=120)


def draw_figures(run_entry: SandboxCall, figures: Sequence[bytes]) -> list[bytes]:
    """Return a PNG or `NOT_DRAWABLE` for each of the stored `figures`, from one call of `run_entry`.

    A figure that the run did not finish within its limits is returned unchanged.
    """
    files = {f"{index}.figure": content for index, content in enumerate(figures)}
    result = run_entry(DRAW_ENTRY, {"paths": list(files)}, files, DRAW_LIMITS)
    images: list[bytes] = []
    with contextlib.suppress(ValueError):
        records = decode_records(result.records, [ImageRecord])
        images.extend(
            content if content.startswith(PNG_PREFIX) else NOT_DRAWABLE for _, (content,) in records
        )
    return [*images[: len(figures)], *figures[len(images) :]]


def draw_figure(sandbox: Sandbox, figure: bytes) -> bytes | None:
    """Return the stored `figure` as a PNG, or None if it cannot be drawn."""
    [image] = draw_figures(sandbox.run, [figure])
    return image if image.startswith(PNG_PREFIX) else None
