"""The latency of the review app for a class of 500, each student with a PDF that was never drawn.

Run from the project's root: python -m benchmarks.review_latency
"""

import statistics
import tempfile
import time
from pathlib import Path

from autograder.results.output_directory import OutputDirectory
from autograder.results.publish import publish_class, publish_student
from tests.support.browser import launch_chromium, run_review_server, wait_until_idle
from tests.support.synthetic_reports import make_pending_class

STUDENT_COUNT = 500
ITEM_COUNT = 16
ANSWER_COUNT = 60

# From the key press to the first frame after the next answer, with its page, has been painted.
LATENCY_PROBE = """() => {
  window.latencies = [];
  let pressed;
  addEventListener("keydown", (event) => { if (event.key === "Enter") pressed = event.timeStamp; }, true);
  new MutationObserver(() => {
    const start = pressed;
    pressed = undefined;
    if (start) requestAnimationFrame(() => setTimeout(() => latencies.push(performance.now() - start)));
  }).observe(document.getElementById("work"), { childList: true });
}"""


def measure_publishing(output_directory):
    reports = make_pending_class(output_directory.root, STUDENT_COUNT, ITEM_COUNT - 1)
    start = time.perf_counter()
    summaries = [publish_student(output_directory, report) for report in reports]
    middle = time.perf_counter()
    publish_class(output_directory, summaries)
    print(f"A student's report and two pages: {1000 * (middle - start) / STUDENT_COUNT:.1f} ms")
    print(f"grades.csv and index.html: {1000 * (time.perf_counter() - middle):.0f} ms")


def score_answers(page, delay_seconds):
    page.evaluate("latencies.length = 0")
    for _ in range(ANSWER_COUNT):
        page.keyboard.press("=")
        page.keyboard.press("Enter")  # Without a delay, so the time includes storing the decision.
        wait_until_idle(page)
        time.sleep(delay_seconds)
    latencies = page.evaluate("latencies")
    median, percentile_95 = statistics.median(latencies), statistics.quantiles(latencies, n=20)[-1]
    print(f"Next answer, {delay_seconds:g} s to read each: median {median:.0f} ms, ", end="")
    print(f"95th percentile {percentile_95:.0f} ms, slowest {max(latencies):.0f} ms of {len(latencies)}")


def main():
    with tempfile.TemporaryDirectory() as directory:
        output_directory = OutputDirectory(Path(directory))
        measure_publishing(output_directory)
        with launch_chromium() as browser, run_review_server(output_directory.root) as url:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            start = time.perf_counter()
            page.goto(url)
            wait_until_idle(page)
            print(f"First answer: {1000 * (time.perf_counter() - start):.0f} ms")
            page.evaluate(LATENCY_PROBE)
            time.sleep(1)
            for delay_seconds in (1, 0.3):
                score_answers(page, delay_seconds)


if __name__ == "__main__":
    main()
