"""The static pages in a real browser."""

import pytest

from autograder.results.output_directory import OutputDirectory
from tests.support.browser import CHROMIUM, launch_chromium
from tests.support.synthetic_reports import add_attachment, make_item, make_report, publish_reports

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed.")

LONG_NAME = "final_version_" * 12 + ".py"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("pages")
    code = add_attachment(OutputDirectory(root), "code", LONG_NAME, LONG_NAME.encode())
    matrix = [[column / 7 for column in range(30)]] * 30
    staff = {"expected": matrix, "found": matrix, "source": LONG_NAME, "line": 1, "note": LONG_NAME}
    items = [make_item("a", 1.0, feedback=f"{LONG_NAME} stopped.", title=LONG_NAME, staff=staff)]
    report = make_report(items=items, attachments=[code], notes=[LONG_NAME], files={"program": [LONG_NAME]})
    publish_reports(root, [report, make_report("s" * 80, [make_item("a", 0.0, mistake="m" * 80)])])
    return root


@pytest.fixture(scope="module")
def page():
    with launch_chromium() as browser:
        yield browser.new_page(viewport={"width": 340, "height": 700})


@pytest.mark.parametrize("path", ["index.html", "students/s001.html", "feedback/s001.html"])
def test_long_names_do_not_widen_a_page_on_a_phone(page, root, path):
    page.goto((root / path).as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(element => element.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_an_item_leads_to_a_student_who_lost_points(page, root):
    page.goto((root / "index.html").as_uri())
    page.click("#item-a summary")
    page.click("#item-a a:has-text('s001')")
    page.wait_for_selector("#item-a:target .values")
    assert "1 / 4" in page.inner_text("#item-a summary")
