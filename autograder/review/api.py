"""The routes that exchange JSON with the app's scripts."""

import threading
from typing import Annotated

from flask import Blueprint, Response, jsonify, request
from pydantic import BaseModel, Field, FiniteFloat, StringConstraints

from autograder.model.report import RubricEntry
from autograder.results.decisions import get_decisions_path
from autograder.results.gradebook import Gradebook, ItemAssessment, find_item
from autograder.results.output_directory import get_stat_signature
from autograder.review.answers import list_answers, list_entries, list_items
from autograder.review.drafts import Draft, read_drafts, update_drafts
from autograder.review.presence import claim_answers

PUBLISH_DELAY_SECONDS = 0.7
"""Pages are written once decisions pause for this long, so that they do not delay the next answer."""


class _DecisionRequest(BaseModel, strict=True):
    item: str
    students: dict[str, str] = Field(min_length=1)
    """Each student, with the etag of the answer that was shown."""
    score: float | None
    comment: str
    entries: tuple[str, ...] = ()
    score_offset: FiniteFloat = Field(0, alias="scoreOffset")
    stale: str | None = None


class _EntryRequest(BaseModel, strict=True):
    item: str
    old: RubricEntry | None
    new: RubricEntry | None


class _DraftRequest(BaseModel, strict=True):
    item: str
    drafts: dict[str, Draft | None]


class _ClaimRequest(BaseModel, strict=True):
    tab: Annotated[str, StringConstraints(max_length=64)]
    item: str = ""
    groups: list[list[str]] = []
    is_forced: bool = Field(True, alias="isForced")
    """False to take the first of `groups` that is still pending and that nobody has open."""


def create_api_routes(gradebook: Gradebook, by: str) -> Blueprint:
    """Return the JSON routes over `gradebook`. Decisions and drafts are stored under the TA `by`."""
    routes = Blueprint("api", __name__)
    output_directory = gradebook.output_directory
    timers: list[threading.Timer] = []

    def schedule_publishing() -> None:
        with gradebook.write_lock:
            while timers:
                timers.pop().cancel()
            timers.append(threading.Timer(PUBLISH_DELAY_SECONDS, gradebook.update_pages))
            timers[0].daemon = True
            timers[0].start()

    def get_version() -> str:
        paths = get_decisions_path(output_directory), output_directory.root / "reports"
        return str([get_stat_signature(path) for path in paths])

    @routes.get("/answers")
    def get_answers() -> Response:
        version, rows, item_id = get_version(), gradebook.read_rows(), request.args.get("item")
        listing = {"version": version, "items": list_items(rows), "students": list(rows)}
        if item_id is None:
            return jsonify(listing)
        drafts = read_drafts(output_directory, by, item_id)
        return jsonify(
            **listing,
            entries=list_entries(gradebook, item_id),
            answers=list_answers(gradebook, rows.values(), item_id),
            drafts={student: draft.model_dump(exclude_none=True) for student, draft in drafts.items()},
        )

    @routes.post("/decisions")
    def post_decision() -> Response:
        body = _DecisionRequest.model_validate_json(request.get_data())
        assessment = ItemAssessment(body.score, body.comment, body.entries, body.score_offset, body.stale)
        with gradebook.write_lock:
            gradebook.store_decision(body.item, body.students, assessment, by)
            rows = [gradebook.read_row(student) for student in body.students]
            schedule_publishing()
        return jsonify(list_answers(gradebook, rows, body.item))

    @routes.post("/entries")
    def post_entry() -> Response:
        body = _EntryRequest.model_validate_json(request.get_data())
        gradebook.revise_entry(body.item, body.old, body.new, by)
        schedule_publishing()
        return jsonify({})

    @routes.post("/drafts")
    def post_drafts() -> Response:
        body = _DraftRequest.model_validate_json(request.get_data())
        update_drafts(output_directory, by, body.item, body.drafts)
        return jsonify({})

    @routes.post("/claims")
    def post_claim() -> Response:
        body = _ClaimRequest.model_validate_json(request.get_data())

        def is_pending(student: str) -> bool:
            return find_item(gradebook.read_row(student).report, body.item).score is None

        groups = (group for group in body.groups if body.is_forced or all(map(is_pending, group)))
        students, others = claim_answers(output_directory, body.tab, by, body.item, groups, body.is_forced)
        return jsonify(students=students, others=others, version=get_version(), warning=gradebook.warning)

    return routes
