"""The HTTP layer under `canvasapi`. It alone holds the token, and sends it to one origin."""

import time
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter

from autograder.model.errors import UsageError

TIMEOUT_SECONDS = 60
RETRY_DELAYS = (0.5, 1, 2, 4, 8, 16, 32)
"""In seconds, for a throttled request."""
MAX_SERVER_ERROR_RETRIES = 3
_DEFAULT_PORTS = {"https": 443, "http": 80}


class CanvasAdapter(HTTPAdapter):
    """Authenticates requests to `base_url`, and repeats those that are safe to repeat.

    Every request passes through `send`, including each hop of a redirect.
    """

    def __init__(self, base_url: str, token: str) -> None:
        super().__init__()
        self._base_url, self._token = base_url, token

    def send(self, request: requests.PreparedRequest, *_args: Any, **options: Any) -> requests.Response:
        is_canvas = _get_origin(request.url or "") == _get_origin(self._base_url)
        # The POST of a file's content carries no token, but the GET that confirms it does.
        needs_token = request.headers.pop("Authorization", None) is not None or request.method == "GET"
        if is_canvas and needs_token:
            request = request.copy()
            request.headers["Authorization"] = f"Bearer {self._token}"
        options["timeout"] = TIMEOUT_SECONDS
        response = super().send(request, **options)
        for retry_count, delay in enumerate(RETRY_DELAYS):
            # After a server error, a write may have been applied.
            is_transient = response.status_code >= 500 and request.method == "GET"
            if not (_is_throttled(response) or (is_transient and retry_count < MAX_SERVER_ERROR_RETRIES)):
                break
            response.close()
            time.sleep(delay)
            response = super().send(request, **options)
        if is_canvas:
            self._check_response(response)
        return response

    def _check_response(self, response: requests.Response) -> None:
        if response.status_code == 401 and "WWW-Authenticate" in response.headers:
            raise UsageError(f"{self._base_url} rejects the token in CANVAS_TOKEN. It may have expired.")
        next_url = response.links.get("next", {}).get("url")
        if next_url and not next_url.startswith(f"{self._base_url}/api/v1/"):
            raise UsageError(
                f"{self._base_url} continues a list at {urlsplit(next_url).netloc}, which gets no token. "
                "If that is your Canvas site's own address, use it in the URL."
            )


def _is_throttled(response: requests.Response) -> bool:
    return response.status_code == 429 or (
        response.status_code == 403 and "Rate Limit Exceeded" in response.text
    )


def _get_origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS.get(parts.scheme)
