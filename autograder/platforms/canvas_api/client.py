"""The calls to one Canvas assignment."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

import requests
from canvasapi.course import Course
from canvasapi.exceptions import CanvasException, ResourceDoesNotExist
from canvasapi.requester import Requester
from canvasapi.upload import Uploader
from canvasapi.util import combine_kwargs

from autograder.model.errors import UsageError
from autograder.model.late_policy import LatePolicy
from autograder.platforms.canvas_api.submissions import CanvasFile, CanvasSubmission
from autograder.platforms.canvas_api.transport import CanvasAdapter

FAILED = "Failed (run the command again)"
"""The heading for the students whose requests failed."""
_ASSIGNMENT_PATH = re.compile(r"/courses/(\d+)/assignments/(\d+)(?:/.*)?")
_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")
_INCLUDE = ["user", "group", "submission_comments"]
_MAX_ERROR_LENGTH = 200


class CanvasRequestError(OSError):
    """A request failed, or its response is not what Canvas documents."""


@contextlib.contextmanager
def _translate_errors(action: str) -> Iterator[None]:
    """Raise `CanvasRequestError`, which names `action`, for any failure of a request."""
    try:
        yield
    except requests.RequestException as error:  # Its message can hold a signed URL.
        raise CanvasRequestError(f"Could not {action}: {type(error).__name__}.") from None
    except (CanvasException, ValueError, KeyError) as error:
        reason = " ".join(str(error).split())[:_MAX_ERROR_LENGTH]
        raise CanvasRequestError(f"Could not {action}: {reason}") from None


class CanvasClient:
    """Connects to the assignment whose page is at `url`, with the token in the variable CANVAS_TOKEN."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        if not (ids := _ASSIGNMENT_PATH.fullmatch(parts.path)) or not parts.hostname or "@" in parts.netloc:
            raise UsageError("URL must have the form https://canvas.example.edu/courses/12/assignments/34.")
        if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in _LOOPBACK_HOSTS):
            raise UsageError(
                f"URL must start with https://, or the token would reach {parts.hostname} unencrypted."
            )
        if not re.fullmatch(r"[!-~]+", token := os.environ.get("CANVAS_TOKEN", "").strip()):
            raise UsageError("Set CANVAS_TOKEN to an access token from your account's settings in Canvas.")
        base_url = f"{parts.scheme}://{parts.netloc.lower().removesuffix(':443')}"
        self._path = f"courses/{ids[1]}/assignments/{ids[2]}"
        self.url = f"{base_url}/{self._path}"
        self._requester = Requester(base_url, "set-by-the-adapter")
        for prefix in ("https://", "http://"):
            self._requester._session.mount(prefix, CanvasAdapter(base_url, token))
        self._course = Course(self._requester, {"id": ids[1]})
        with _translate_errors(f"read {self.url}"):
            self._assignment = self._course.get_assignment(int(ids[2]))
        self.title: str = self._assignment.name
        self.max_score: float | None = getattr(self._assignment, "points_possible", None)
        self.grading_type: str = getattr(self._assignment, "grading_type", "points")
        self.is_anonymous: bool = getattr(self._assignment, "anonymize_students", False)

    def list_submissions(self, is_anonymous: bool) -> list[CanvasSubmission]:
        """Return each student's record. With `is_anonymous`, none has a name or a user id."""
        with _translate_errors("list the submissions"):
            if not is_anonymous:
                listed = self._assignment.get_submissions(include=_INCLUDE)
                return list(map(CanvasSubmission.model_validate, listed))
            students = self._assignment.get_gradeable_students(allow_new_anonymous_id=True)
            anonymous_ids = [vars(student)["anonymous_id"] for student in students]
        return [self.get_submission(anonymous_id, is_anonymous=True) for anonymous_id in anonymous_ids]

    def get_submission(self, platform_id: str, is_anonymous: bool) -> CanvasSubmission:
        """Return the record of the user id or, with `is_anonymous`, the anonymous id `platform_id`."""
        return self._request_submission("GET", platform_id, is_anonymous, {})

    def update_submission(self, current: CanvasSubmission, changes: Mapping[str, Any]) -> CanvasSubmission:
        """Send the request parameters `changes` for the record `current`, and return the new record."""
        return self._request_submission("PUT", current.platform_id, current.user_id is None, changes)

    def get_late_policy(self) -> LatePolicy | None:
        """Return the course's own late policy, or None if Canvas deducts nothing."""
        with _translate_errors("read the course's late policy"):
            try:
                policy = vars(self._course.get_late_policy())
            except ResourceDoesNotExist:
                return None
            if not policy["late_submission_deduction_enabled"]:
                return None
            has_floor = policy["late_submission_minimum_percent_enabled"]
            return LatePolicy.model_validate(
                {
                    f"percent_per_{policy['late_submission_interval']}": policy["late_submission_deduction"],
                    "floor_percent": policy["late_submission_minimum_percent"] if has_floor else 0,
                }
            )

    def download_file(self, file: CanvasFile) -> bytes:
        """Return the content of `file`. Raises CanvasRequestError unless all of it arrives."""
        with _translate_errors(f"download {file.display_name!r}"):
            if not file.url:
                raise ValueError("Canvas gives no URL for it.")
            content: bytes = self._requester.request("GET", _url=file.url).content
            if file.size is not None and len(content) != file.size:
                raise ValueError(f"received {len(content)} of {file.size} bytes.")
            return content

    def upload_feedback_page(self, user_id: str, page: str) -> str:
        """Upload the HTML `page` for a comment to the student `user_id`, and return the file's id."""
        with _translate_errors("upload the feedback page"), tempfile.TemporaryDirectory() as directory:
            (path := Path(directory, "feedback.html")).write_text(page, encoding="utf-8")
            endpoint = f"{self._path}/submissions/{user_id}/comments/files"
            _, file = Uploader(self._requester, endpoint, path, content_type="text/html").start()
            if "id" not in file:
                file = self._requester.request("GET", _url=file["location"]).json()
            return str(file["id"])

    def _request_submission(
        self, method: str, platform_id: str, is_anonymous: bool, parameters: Mapping[str, Any]
    ) -> CanvasSubmission:
        """`canvasapi` has no method for the anonymous route, so both routes use its requester."""
        endpoint = f"{self._path}/{'anonymous_' * is_anonymous}submissions/{quote(platform_id, safe='')}"
        include = ["submission_comments"] if is_anonymous else _INCLUDE
        with _translate_errors(f"{'read' if method == 'GET' else 'update'} the submission"):
            arguments = combine_kwargs(include=include, **parameters)
            record = self._requester.request(method, endpoint, _kwargs=arguments).json()
            if is_anonymous:
                record |= {"anonymous_id": platform_id, "user_id": None, "user": {}, "group": {}}
            return CanvasSubmission.model_validate(record)
