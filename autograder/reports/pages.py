"""The HTML pages. They work offline and hold no script."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path, PurePosixPath
from statistics import fmean, median
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from autograder.model.report import Attachment, Report
from autograder.reports import formatting, losses, summary
from autograder.reports.plot import build_plot
from autograder.reports.totals import list_total_lines
from autograder.reports.values import list_value_pairs

TEMPLATES = Path(__file__).with_name("templates")
STYLE = (TEMPLATES / "page.css").read_text(encoding="utf-8")
STYLE_SOURCE = f"'sha256-{base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()}'"
"""Names the one inline style sheet in a Content-Security-Policy."""
IMAGE_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg"}
_SAFE_TO_OPEN = {*IMAGE_TYPES, ".pdf", ".txt", ".heic", ".doc", ".docx", ".odt"}
"""A browser runs no script from a file with one of these suffixes."""


def get_suffix(attachment: Attachment) -> str:
    return PurePosixPath(attachment.blob).suffix


def read_text(blob_directory: Path, attachment: Attachment) -> str:
    """Return the text of `attachment`, or a notice if `blob_directory` does not contain it."""
    try:
        return (blob_directory / attachment.blob).read_text(encoding="utf-8", errors="replace")
    except FileNotFoundError:
        return "(This file is missing from the output directory. Grade again to restore it.)"


@cache
def get_environment(*more_templates: Path) -> Environment:
    templates = Environment(
        loader=FileSystemLoader([TEMPLATES, *more_templates]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        style=STYLE,
        style_source=STYLE_SOURCE,
        STATUS=formatting.STATUS,
        plot=build_plot,
        list_value_pairs=list_value_pairs,
    )
    templates.filters.update(
        points=formatting.format_points,
        counted=formatting.format_count,
        total_lines=list_total_lines,
        names=formatting.format_names,
        readings=formatting.describe_readings,
        student_feedback=formatting.get_student_feedback,
        segment=partial(quote, safe=""),
    )
    templates.tests.update(
        safe_to_open=lambda attachment: get_suffix(attachment) in _SAFE_TO_OPEN,
        image=lambda attachment: get_suffix(attachment) in IMAGE_TYPES,
    )
    return templates


def render_staff_page(blob_directory: Path, report: Report) -> str:
    texts = [(a, read_text(blob_directory, a)) for a in report.attachments if a.kind in ("code", "output")]
    sources = {a.name: text.split("\n") for a, text in texts if a.kind == "code"}
    documents = {a.name: a for a in report.attachments if a.kind == "document"}
    figures = {
        suffix: [a for a in report.attachments if a.kind == "figure" and get_suffix(a) == suffix]
        for suffix in (".png", ".figure", ".txt")
    }
    page = get_environment().get_template("student.html")
    return page.render(
        report=report,
        texts=texts,
        sources=sources,
        documents=documents,
        drawn_figures=figures[".png"],
        stored_figures=figures[".figure"],
        figure_notices=figures[".txt"],
    )


def render_feedback_page(report: Report) -> str:
    shown = [item for item in report.items if item.visibility != "hidden"]
    return get_environment().get_template("feedback.html").render(report=report, shown=shown)


def render_index_page(summaries: Sequence[summary.Summary]) -> str:
    scores = [row.score for row in summaries] or [0.0]
    page = get_environment().get_template("index.html")
    return page.render(
        title=summaries[0].assignment if summaries else "No reports",
        summaries=sorted(summaries, key=lambda row: (-row.score, row.student)),
        mean=fmean(scores),
        median=median(scores),
        bins=summary.build_score_histogram(summaries),
        item_losses=losses.list_item_losses(summaries),
        mistakes=losses.list_mistake_losses(summaries),
        packages=summary.count_missing_packages(summaries),
    )
