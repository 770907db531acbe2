"""The routes that return HTML: the app's page, a student's work, the overviews and search results."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from flask import Blueprint, request

from autograder.reports import pages
from autograder.results.decisions import remove_decision
from autograder.results.gradebook import Gradebook, GradebookRow, find_item
from autograder.review import search
from autograder.review.answers import list_items
from autograder.review.work import WorkViewer, choose_tab, list_tabs

TEMPLATES = Path(__file__).with_name("templates")


def create_view_routes(gradebook: Gradebook, viewer: WorkViewer, by: str) -> Blueprint:
    """Return the HTML routes over `gradebook`, for the TA `by`."""
    routes = Blueprint("views", __name__)

    @routes.get("/")
    def get_page() -> str:
        return _render_template("review.html", by=by)

    @routes.get("/work")
    def get_work() -> str:
        report = gradebook.read_row(request.args["student"]).report
        item, tabs = remove_decision(find_item(report, request.args["item"])), list_tabs(report)
        index = request.args.get("tab", choose_tab(tabs, item, report), type=int) % max(len(tabs), 1)
        as_source = "source" in request.args
        content = viewer.build_content(tabs[index], tabs, item, as_source) if tabs else {"form": "empty"}
        return _render_template(
            "work.html", report=report, item=item, tabs=tabs, index=index, content=content
        )

    @routes.get("/views/<any(items, students, stale, student):name>")
    def get_overview(name: str) -> str:
        rows = gradebook.read_rows()
        reports = [row.report for row in rows.values()]
        if name == "student":
            reports = [gradebook.read_row(request.args["student"]).report]
        return _render_template(
            f"overview_{name}.html", reports=reports, items=list_items(rows), aliases=_make_aliases(rows)
        )

    @routes.get("/search")
    def get_search_results() -> str:
        rows, blob_directory = gradebook.read_rows(), gradebook.output_directory.blob_directory
        sections = search.search_class(rows, blob_directory, request.args["query"], request.args.get("item"))
        return _render_template(
            "search.html", sections=sections, limit=search.MAX_RESULTS, aliases=_make_aliases(rows)
        )

    return routes


def _make_aliases(rows: Mapping[str, GradebookRow]) -> dict[str, str]:
    """Return what stands for each student while names are hidden."""
    return {student: f"Student {number}" for number, student in enumerate(rows, 1)}


def _render_template(name: str, **variables: Any) -> str:
    return pages.get_environment(TEMPLATES).get_template(name).render(variables)
