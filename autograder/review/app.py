"""Assembles the review app, and serves the files of the output directory."""

from pathlib import PurePosixPath

from flask import Blueprint, Flask, Response, abort, request, send_file, send_from_directory
from pydantic import ValidationError

from autograder.model.errors import UsageError
from autograder.results.gradebook import DecisionConflict, Gradebook
from autograder.review.api import create_api_routes
from autograder.review.renderer import SandboxRenderer
from autograder.review.security import install_request_checks
from autograder.review.views import create_view_routes
from autograder.review.work import BROWSER_IMAGE_TYPES, WorkViewer

MAX_REQUEST_BYTES = 4_000_000
_IMMUTABLE_CACHE_CONTROL = "private, max-age=86400, immutable"
"""For files that are named by their content."""


def create_app(gradebook: Gradebook, renderer: SandboxRenderer, token: str, by: str) -> Flask:
    """Return the app under the URL prefix `token`. Its decisions are recorded as made by `by`."""
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    install_request_checks(app, token)
    for routes in (
        create_view_routes(gradebook, WorkViewer(gradebook.output_directory, renderer), by),
        create_api_routes(gradebook, by),
        _create_file_routes(gradebook, renderer),
    ):
        app.register_blueprint(routes, url_prefix=f"/{token}")

    @app.errorhandler(UsageError)
    @app.errorhandler(ValidationError)
    @app.errorhandler(OSError)
    def handle_error(error: Exception) -> Response:
        status = 409 if isinstance(error, DecisionConflict) else 500 if isinstance(error, OSError) else 400
        return Response(str(error), status, mimetype="text/plain")

    return app


def _create_file_routes(gradebook: Gradebook, renderer: SandboxRenderer) -> Blueprint:
    routes = Blueprint("files", __name__)
    root = gradebook.output_directory.root.absolute()

    @routes.get("/files/<blob>")
    def get_blob(blob: str) -> Response:
        """Serve a student's file as an image or a download, never as a page."""
        media_type = BROWSER_IMAGE_TYPES.get(PurePosixPath(blob).suffix, "application/octet-stream")
        response = send_from_directory(
            root / "files",
            blob,
            mimetype=media_type,
            as_attachment=media_type in ("application/octet-stream", "image/svg+xml"),
            download_name="".join(filter(str.isprintable, request.args.get("name", blob))),
        )
        response.headers["Cache-Control"] = _IMMUTABLE_CACHE_CONTROL
        return response

    @routes.get("/pages/<blob>/<int:page>.png")
    @routes.get("/figures/<blob>.png")
    def get_rendered_image(blob: str, page: int | None = None) -> Response:
        path = renderer.render_figure(blob) if page is None else renderer.render_page(blob, page)
        response = send_file(path or abort(404), mimetype="image/png")
        response.headers["Cache-Control"] = _IMMUTABLE_CACHE_CONTROL
        return response

    @routes.get("/<any(students, feedback):part>/<name>")
    @routes.get("/<any('index.html', 'grades.csv'):name>")
    def get_published_file(name: str, part: str = "") -> Response:
        gradebook.update_pages()
        return send_from_directory(root / part, name)

    return routes
