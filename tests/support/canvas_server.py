"""Loopback servers that act as a Canvas site and as its file store, with paging, throttling and failures."""

import contextlib
import itertools
import math
import threading
from dataclasses import dataclass, field
from datetime import datetime

from flask import Flask, abort, jsonify, redirect, request
from werkzeug.serving import WSGIRequestHandler, make_server

TOKEN = "1234~canary-token"
DUE = "2027-01-04T23:59:00Z"
PAGE_SIZE = 2
_ASSIGNMENT = "/api/v1/courses/12/assignments/34"


@dataclass
class Student:
    id: int
    name: str
    group: tuple[int, str] | None = None
    due: str | None = DUE
    submitted_at: str | None = None
    attempt: int | None = None
    file_ids: list[int] = field(default_factory=list)
    body: str | None = None
    entered_score: float | None = None
    graded_attempt: int | None = None
    excused: bool = False
    late_policy_status: str | None = None
    seconds_late_override: int | None = None
    comments: list[dict] = field(default_factory=list)

    @property
    def anonymous_id(self):
        return f"aB{self.id}"

    @property
    def seconds_late(self):
        if self.late_policy_status == "late" and self.seconds_late_override is not None:
            return self.seconds_late_override
        if not (self.submitted_at and self.due):
            return 0
        return max(
            (datetime.fromisoformat(self.submitted_at) - datetime.fromisoformat(self.due)).total_seconds(), 0
        )

    @property
    def late(self):
        return self.late_policy_status == "late" if self.late_policy_status else self.seconds_late > 0


class _SilentHandler(WSGIRequestHandler):
    def log(self, *_arguments):
        pass


@contextlib.contextmanager
def _serve(app):
    server = make_server("127.0.0.1", 0, app, request_handler=_SilentHandler)
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
        thread.join()


class CanvasSite(contextlib.ExitStack):
    """One assignment. The file store has another origin, and records each Authorization header it gets."""

    def __init__(self, max_score=10):
        super().__init__()
        self.assignment = {"id": 34, "course_id": 12, "name": "HW", "points_possible": max_score}
        self.students, self.files, self.confirmed_file_ids = {}, {}, set()
        self.percent_per_day = None
        self.write_count = self.download_count = 0
        self.store_authorizations = []
        self.throttle_status = None
        """If set, every third request is throttled with this status."""
        self.failures = {}
        """Maps a method and the end of a path to `before` or `after`: when the request fails, once."""
        self.before_request = lambda: None
        self._ids, self._request_numbers = itertools.count(9000), itertools.count(1)
        self.origin = self.link_origin = self.enter_context(_serve(self._create_site()))
        self.store_origin = self.enter_context(_serve(self._create_store()))
        self.url = f"{self.origin}/courses/12/assignments/34"

    def enroll(self, user_id, name, **fields):
        self.students[user_id] = Student(user_id, name, **fields)
        return self.students[user_id]

    def submit(self, user_id, files, submitted_at="2027-01-04T12:00:00Z", body=None):
        file_ids = [self._add_file(name, content.encode()) for name, content in files.items()]
        for student in self._list_group(self.students[user_id]):
            student.file_ids, student.submitted_at, student.body = file_ids, submitted_at, body
            student.attempt = (student.attempt or 0) + 1

    def get_score(self, user_id):
        student = self.students[user_id]
        if student.entered_score is None or not (student.late and self.percent_per_day):
            return student.entered_score
        share = self.percent_per_day / 100 * math.ceil(student.seconds_late / 86400)
        return round(max(student.entered_score - share * self.assignment["points_possible"], 0), 2)

    def get_scores(self):
        return {user_id: self.get_score(user_id) for user_id in self.students}

    def get_pages(self, user_id):
        comments = self.students[user_id].comments
        return [self.files[file["id"]][1].decode() for comment in comments for file in comment["attachments"]]

    def _add_file(self, name, content):
        self.files[file_id := next(self._ids)] = name, content
        return file_id

    def _list_group(self, student):
        return [s for s in self.students.values() if s is student or (s.group and s.group == student.group)]

    def _format_file(self, file_id):
        name, content = self.files[file_id]
        return {
            "id": file_id,
            "display_name": name,
            "size": len(content),
            "url": f"{self.origin}/files/{file_id}",
        }

    def _format_submission(self, student, is_anonymous=False):
        include, group = request.values.getlist("include[]"), student.group or (None, None)
        record = {
            name: getattr(student, name) for name in ("attempt", "submitted_at", "body", "excused", "late")
        }
        record |= {"anonymous_id": student.anonymous_id} if is_anonymous else {"user_id": student.id}
        record |= {
            "submission_type": "online_text_entry" if student.body else "online_upload",
            "cached_due_date": student.due,
            "seconds_late": student.seconds_late,
            "late_policy_status": student.late_policy_status,
            "score": self.get_score(student.id),
            "entered_score": student.entered_score,
            "grade_matches_current_submission": student.graded_attempt in (None, student.attempt),
        }
        if student.file_ids:
            record["attachments"] = list(map(self._format_file, student.file_ids))
        optional = {
            "user": {"id": student.id, "sortable_name": student.name, "sis_user_id": f"00{student.id}"},
            "group": {"id": group[0], "name": group[1]},
            "submission_comments": student.comments,
        }
        return record | {name: optional[name] for name in include}

    def _paginate(self, records):
        page = int(request.args.get("page", 1))
        response = jsonify(records[(page - 1) * PAGE_SIZE : page * PAGE_SIZE])
        if page * PAGE_SIZE < len(records):
            query = "&".join(f"{k}={v}" for k, v in request.args.items(multi=True) if k != "page")
            response.headers["link"] = (
                f'<{self.link_origin}{request.path}?{query}&page={page + 1}>; rel="next"'
            )
        return response

    def _pop_failure(self, moment):
        for (method, suffix), when in list(self.failures.items()):
            if (method, when) == (request.method, moment) and request.path.endswith(suffix):
                return self.failures.pop((method, suffix))
        return None

    def _update_submission(self, student):
        self.write_count += 1
        form = request.form
        student.late_policy_status = form.get("submission[late_policy_status]", student.late_policy_status)
        student.seconds_late_override = form.get(
            "submission[seconds_late_override]", student.seconds_late_override, type=int
        )
        if "submission[posted_grade]" in form:
            for member in self._list_group(student):
                member.entered_score, member.graded_attempt = (
                    float(form["submission[posted_grade]"]),
                    member.attempt,
                )
        if "comment[text_comment]" in form:
            file_ids = self.confirmed_file_ids & set(form.getlist("comment[file_ids][]", type=int))
            attachments = list(map(self._format_file, file_ids))
            student.comments.append(
                {"id": next(self._ids), "comment": form["comment[text_comment]"], "attachments": attachments}
            )

    def _create_site(self):
        app = Flask("canvas")

        @app.before_request
        def check_request():
            request.get_data(parse_form_data=True)
            self.before_request()
            if request.headers.get("Authorization") != f"Bearer {TOKEN}":
                return (
                    jsonify(errors=[{"message": "Invalid access token."}]),
                    401,
                    {"WWW-Authenticate": "Bearer"},
                )
            if self.throttle_status and next(self._request_numbers) % 3 == 0:
                return "403 Forbidden (Rate Limit Exceeded)\n", self.throttle_status
            return ("Internal error", 500) if self._pop_failure("before") else None

        @app.after_request
        def lose_response(response):
            return app.make_response(("Gateway timeout", 504)) if self._pop_failure("after") else response

        @app.get(_ASSIGNMENT)
        def get_assignment():
            return self.assignment

        @app.get("/api/v1/courses/12/late_policy")
        def get_late_policy():
            policy = {
                "late_submission_deduction_enabled": True,
                "late_submission_deduction": self.percent_per_day or abort(404),
                "late_submission_interval": "day",
                "late_submission_minimum_percent_enabled": False,
                "late_submission_minimum_percent": 90.0,
            }
            return {"late_policy": policy}

        @app.get(f"{_ASSIGNMENT}/submissions")
        def list_submissions():
            return self._paginate(list(map(self._format_submission, self.students.values())))

        @app.get(f"{_ASSIGNMENT}/gradeable_students")
        def list_gradeable_students():
            assert request.args["allow_new_anonymous_id"] == "true" and self.assignment["anonymize_students"]
            return self._paginate([{"anonymous_id": s.anonymous_id} for s in self.students.values()])

        @app.route(
            f"{_ASSIGNMENT}/<any(submissions,anonymous_submissions):route>/<key>", methods=["GET", "PUT"]
        )
        def handle_submission(route, key):
            is_anonymous = route != "submissions"
            by_key = {s.anonymous_id if is_anonymous else str(s.id): s for s in self.students.values()}
            student = by_key.get(key) or abort(404)
            if request.method == "PUT":
                self._update_submission(student)
            return self._format_submission(student, is_anonymous)

        @app.post(f"{_ASSIGNMENT}/submissions/<int:_user_id>/comments/files")
        def start_upload(_user_id):
            self.write_count += 1
            return {
                "upload_url": f"{self.store_origin}/upload",
                "upload_params": {"key": request.form["name"]},
            }

        @app.get("/api/v1/files/<int:file_id>/create_success")
        def confirm_upload(file_id):
            self.confirmed_file_ids.add(file_id)
            return self._format_file(file_id)

        @app.get("/files/<int:file_id>")
        def redirect_download(file_id):
            return redirect(f"{self.store_origin}/files/{file_id}")

        return app

    def _create_store(self):
        app = Flask("store")

        @app.before_request
        def record_authorization():
            self.store_authorizations.append(request.headers.get("Authorization"))

        @app.get("/files/<int:file_id>")
        def download_file(file_id):
            self.download_count += 1
            return b"" if self._pop_failure("truncate") else self.files[file_id][1]

        @app.post("/upload")
        def upload_file():
            file_id = self._add_file(request.form["key"], request.files["file"].read())
            return redirect(f"{self.origin}/api/v1/files/{file_id}/create_success", 303)

        return app
