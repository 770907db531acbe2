"""The sandbox entry that renders stored figures."""

import os
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import msgpack

from autograder.guest.figure_format import NOT_DRAWABLE
from autograder.guest.recorder.figure_pickle import load_figure
from autograder.guest.recorder.render import make_sample_figure, render_png
from autograder.guest.records import RECORD_TAGS, ImageRecord

# The fork server loads the fonts and the math-text parser once, for every job to inherit.
render_png(make_sample_figure(), max_pixels=200, is_saved=True)
plt.close("all")


def draw_figures(job: dict[str, Any], descriptor: int) -> None:
    """Write one `ImageRecord` to `descriptor` for each stored figure in `job["paths"]`, in that order."""
    for path in job["paths"]:
        try:
            with load_figure(Path(path).read_bytes()) as (figure, options):
                content = render_png(figure, **options)
        except Exception:
            content = NOT_DRAWABLE
        plt.close("all")
        os.write(descriptor, msgpack.packb((RECORD_TAGS[ImageRecord], content)))
