"""Answers a program's request for the URL of a data file with this run's copy. No connection is made."""

import functools
import io
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any
lazy from email.message import Message
lazy from urllib.parse import unquote, urlsplit
lazy from urllib.response import addinfourl

from autograder.guest.recorder.environment.import_hooks import patch_on_import


def serve_data_urls(data_names: Sequence[str]) -> None:
    """Patch `urllib` and `requests` for URLs that end in one of `data_names`, files of this directory."""
    paths = {name.lower(): Path(name).absolute() for name in data_names}

    def read_data(url: str) -> bytes | None:
        parts = urlsplit(url)
        path = paths.get(PurePosixPath(unquote(parts.path)).name.lower())
        return path.read_bytes() if path and parts.scheme in ("http", "https", "ftp") else None

    def patch_urllib(module: Any) -> None:
        open_url = module.OpenerDirector.open

        @functools.wraps(open_url)
        def open_data_url(opener: Any, fullurl: Any, *args: Any, **options: Any) -> Any:
            url = getattr(fullurl, "full_url", fullurl)
            if (content := read_data(url)) is None:
                return open_url(opener, fullurl, *args, **options)
            return addinfourl(io.BytesIO(content), Message(), url, 200)

        module.OpenerDirector.open = open_data_url

    def patch_requests(module: Any) -> None:
        send = module.HTTPAdapter.send

        @functools.wraps(send)
        def send_data_request(adapter: Any, request: Any, *args: Any, **options: Any) -> Any:
            if (content := read_data(request.url)) is None:
                return send(adapter, request, *args, **options)
            response = module.Response()
            response.status_code, response.url, response.request = 200, request.url, request
            response.raw, response.encoding = io.BytesIO(content), "utf-8"
            return response

        module.HTTPAdapter.send = send_data_request

    if paths:
        patch_on_import({"urllib.request": patch_urllib, "requests.adapters": patch_requests})
