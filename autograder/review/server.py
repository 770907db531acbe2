"""Serves the review app on loopback until it is stopped."""

import contextlib
import logging
import secrets
import signal
from collections.abc import Callable

from werkzeug.serving import make_server

from autograder.results.gradebook import Gradebook
from autograder.results.output_directory import OutputDirectory
from autograder.review.app import create_app
from autograder.review.renderer import SandboxRenderer


def serve_app(output_directory: OutputDirectory, port: int, by: str, announce: Callable[[str], None]) -> None:
    """Serve `output_directory` on `port` for the TA `by`, until a signal. `announce` receives the URL."""
    gradebook, token = Gradebook(output_directory), secrets.token_urlsafe(18)
    gradebook.publish_class()
    # The request log would repeat the token.
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.closing(SandboxRenderer(output_directory)) as renderer:
        server = make_server("127.0.0.1", port, create_app(gradebook, renderer, token, by), threaded=True)
        announce(f"http://127.0.0.1:{server.port}/{token}/")
        server.serve_forever()
        # Lets a decision that is under way finish, and lets no other begin.
        gradebook.write_lock.acquire()
        gradebook.update_pages()
