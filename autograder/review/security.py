"""Keeps other users of the machine, other web sites and students' files away from the grades."""

import secrets

from flask import Flask, Response, abort, request

from autograder.reports.pages import STYLE_SOURCE

_HEADERS = {
    "Content-Security-Policy": f"default-src 'none'; script-src 'self'; style-src 'self' {STYLE_SOURCE}; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def install_request_checks(app: Flask, token: str) -> None:
    """Require `token` as the first path segment. A cookie would also be sent to other local ports."""

    @app.before_request
    def check_request() -> None:
        # Any port, so that an SSH tunnel works.
        local = request.host.partition(":")[0] in ("127.0.0.1", "localhost")
        app_origin = f"http://{request.host}"
        same_origin = request.headers.get("Origin", app_origin) == app_origin
        is_same_site = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        # A link clicked in an editor's terminal or a notebook arrives as a cross-site navigation.
        link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if not (local and same_origin and (is_same_site or link) and has_token):
            abort(403, "Open the link that `grade review` printed. It changes at every start.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response
