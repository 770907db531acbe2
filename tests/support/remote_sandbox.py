"""A grader process in one of the `sandbox_settings`. It runs what the test sends it in one `Sandbox`."""

import contextlib
import dataclasses
import pickle
import subprocess
import sys
import time

from autograder.model.limits import Limits
from tests.support import sandbox_settings

ENTRY = "autograder.guest.script:run"
DEFAULT_LIMITS = Limits()


def wait_until(condition, timeout_seconds=30):
    """Return the first true result of `condition()`, or its last result after `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result


class RemoteSandbox(contextlib.AbstractContextManager):
    def __init__(
        self, setting, home, *, environment=None, preload=(), landlock=None, python=sys.executable, **options
    ):
        """`landlock` makes it use no more than an older ABI offers. `options` go to `Sandbox`."""
        self.process = subprocess.Popen(
            sandbox_settings.build_command(setting, [python, "-c", _START], home),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            cwd=home,
            start_new_session=True,
        )
        self._send_request(preload, landlock, options)

    def start_run(self, source, files=(), limits=DEFAULT_LIMITS):
        self._send_request(ENTRY, {"source": source}, dict(files), limits)

    def read_result(self):
        result = pickle.load(self.process.stdout)
        if isinstance(result, Exception):
            raise result
        return result

    def run(self, source, files=(), limits=DEFAULT_LIMITS):
        self.start_run(source, files, limits)
        return self.read_result()

    def __exit__(self, *_):
        try:
            self.process.communicate(timeout=10)
        finally:
            self.process.kill()

    def _send_request(self, *message):
        pickle.dump(message, self.process.stdin)
        self.process.stdin.flush()


_START = f"""
import sys
sys.path.append({str(sandbox_settings.CHECKOUT)!r})
from tests.support.remote_sandbox import serve_requests
serve_requests()
"""


def serve_requests():
    from autograder.sandbox import probe

    preload, landlock, options = pickle.load(sys.stdin.buffer)
    if landlock:
        older = dataclasses.replace(probe.probe_host(), landlock=landlock)
        probe.probe_host = lambda: older
    from autograder.sandbox import Sandbox

    with Sandbox(**options) as sandbox, contextlib.suppress(EOFError):
        sandbox.preload(preload)
        while True:
            arguments = pickle.load(sys.stdin.buffer)
            try:
                result = sandbox.run(*arguments)
            except Exception as error:
                result = error
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.flush()
