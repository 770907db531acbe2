"""The real `grade review`, and a real browser to drive it."""

import shutil
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

from werkzeug.serving import make_server

from autograder.results.gradebook import Gradebook
from autograder.review.app import create_app
from autograder.review.renderer import SandboxRenderer

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
_WAIT_UNTIL_IDLE = """async () => {
  for (const deadline = Date.now() + 60000; document.body?.ariaBusy !== "false"; ) {
    if (Date.now() > deadline) throw new Error("The page is still busy after 60 s.");
    await new Promise((resolve) => setTimeout(resolve, 5));
  }
}"""


@contextmanager
def run_review_server(out):
    """Run `grade review` on `out`, and yield the link that it prints."""
    command = [sys.executable, "-m", "autograder", "review", "--out", str(out), "--by", "ta1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[1]
        finally:
            server.terminate()


@contextmanager
def serve_in_thread(output_directory, by="ta1"):
    """Serve the app on `output_directory` from this process, which starts faster, and yield its link."""
    gradebook = Gradebook(output_directory)
    with closing(SandboxRenderer(output_directory)) as renderer:
        server = make_server("127.0.0.1", 0, create_app(gradebook, renderer, "key", by), threaded=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.port}/key/"
        finally:
            server.shutdown()


@contextmanager
def launch_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu", "--disable-quic"]
        )
        try:
            yield browser
        finally:
            browser.close()


def wait_until_idle(page):
    page.evaluate(_WAIT_UNTIL_IDLE)


def press_keys(page, *keys):
    """Press each of `keys` once `page` has finished loading the answer."""
    for key in keys:
        wait_until_idle(page)
        page.keyboard.press(key)
    wait_until_idle(page)
