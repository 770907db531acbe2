"""The review app in a real browser. All tests share one, so they are in one file."""

import base64
import contextlib
import csv
import importlib.util
import io
import json
import os

import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from autograder.model.report import Identity, Member, RubricEntry
from autograder.results import publish
from autograder.results.current_grades import read_current_reports
from autograder.results.gradebook import Gradebook
from autograder.results.output_directory import OutputDirectory
from tests.support.browser import (
    CHROMIUM,
    launch_chromium,
    press_keys,
    run_review_server,
    serve_in_thread,
    wait_until_idle,
)
from tests.support.grading import read_reports, run_grade, write_files
from tests.support.synthetic_reports import PDF, add_attachment, make_item, make_report, publish_reports

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and importlib.util.find_spec("playwright")),
    reason="needs Chromium on PATH and the playwright package",
)

ENTRIES = [
    RubricEntry(id="sign", comment="Wrong sign.", deduction=1),
    RubricEntry(id="steps", comment="No steps.", deduction=2),
]


@pytest.fixture(scope="module")
def context():
    with launch_chromium() as browser:
        yield browser.new_context(viewport={"width": 1280, "height": 720})


@pytest.fixture(scope="module")
def shared_page(context):
    return context.new_page()


@pytest.fixture
def page(shared_page):
    errors = []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "console": lambda message: "Content Security Policy" in message.text and errors.append(message.text),
        "dialog": lambda dialog: dialog.accept(),
    }
    for event, listener in listeners.items():
        shared_page.on(event, listener)
    yield shared_page
    shared_page.goto("about:blank")
    for event, listener in listeners.items():
        shared_page.remove_listener(event, listener)
    assert errors == []


@pytest.fixture
def open_app(page, tmp_path):
    """Return a function that publishes reports, opens the app on them at a route, and returns its link."""
    with contextlib.ExitStack() as servers:

        def publish_and_open(reports, route=""):
            link = servers.enter_context(serve_in_thread(publish_reports(tmp_path, reports)))
            open_link(page, f"{link}#{route}")
            return link

        yield publish_and_open


def make_class(size):
    item = make_item(manual=True, staff={"source": "answer.txt", "entries": ENTRIES})
    return [make_report(f"s{number}", [item]) for number in range(1, size + 1)]


def open_link(page, link):
    page.goto(link)
    wait_until_idle(page)


def click_and_wait(page, selector):
    page.click(selector)
    wait_until_idle(page)


def type_text(page, text):
    wait_until_idle(page)
    page.keyboard.type(text)


def get_student(page):
    return page.inner_text("#student .name").strip()


def read_items(root):
    return [report.items[0] for report in read_current_reports(OutputDirectory(root))]


def read_scores(root):
    return [item.score for item in read_items(root)]


def read_results(root):
    return [(item.score, item.decided and item.decided.comment) for item in read_items(root)]


def read_published_scores(out, item_id):
    """Return the scores on `item_id`, and assert that the JSON reports and grades.csv agree on them."""
    reports = read_reports(out).values()
    scores = [next(item["score"] for item in report["items"] if item["id"] == item_id) for report in reports]
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [float(row[item_id]) if row[item_id] else None for row in csv.DictReader(file)] == scores
    return scores


def raise_disk_full(*arguments):
    raise OSError(28, "No space left on device")


def make_png():
    content = io.BytesIO()
    Image.new("RGB", (7, 5)).save(content, "PNG")
    return content.getvalue()


def test_class_is_reviewed_by_keyboard_and_regraded(page, rubric, tmp_path):
    out = tmp_path / "grades"
    files = {f"s{number}/q1/q1.pdf": PDF + b"%%%d" % number for number in range(1, 5)}
    files |= {"s5/answers.md": "The weight is $2/5$.", "s6/answers.md": "It is $1/2$."}
    arguments = [write_files(tmp_path / "class", files), "--rubric", rubric, "--out", out, "--jobs", 1]
    run_grade(*arguments)
    with run_review_server(out) as link:
        open_link(page, f"{link}#item=q1.proof")
        assert page.locator("img.sheet").evaluate("image => image.naturalWidth") > 0
        press_keys(page, "=", "Enter", "0", "Enter", *"Say why.", "Enter", "-", *"0.5", "Enter", "Enter")
        press_keys(page, "1", "2", "Enter")
        assert "The weight is" in page.inner_text("#work") and page.is_hidden("#group")
        press_keys(page, "=", "Enter", "0", "Enter")
        assert "Nothing is pending on this item" in page.inner_text("#work")
    assert read_published_scores(out, "q1.proof") == [5, 0, 0.5, 2, 5, 0]

    write_files(tmp_path / "class", {"s3/README.md": "Handed in again."})
    run_grade(*arguments)
    assert read_published_scores(out, "q1.proof") == [5, 0, None, 2, 5, 0]
    assert "Say why uncorrelated" in (out / "feedback/s4.html").read_text()
    with serve_in_thread(OutputDirectory(out)) as link:
        open_link(page, link)
        click_and_wait(page, "text=Another look")
        assert "The submission changed" in page.inner_text("#overview")
        click_and_wait(page, "#overview td a")
        press_keys(page, "!")
        assert "Say why." in page.request.get(f"{link}feedback/s3.html").text()
    assert read_published_scores(out, "q1.proof") == [5, 0, 0.5, 2, 5, 0]


def test_entries_are_created_combined_edited_and_undone_by_mouse(page, open_app, tmp_path):
    open_app(make_class(3))
    click_and_wait(page, "text=New entry")
    page.fill("#entry-comment", "No units.")
    page.fill("#entry-deduction", "0,5")
    for selector in ("#entry-save", "text=Wrong sign.", "#advance", "#entries >> text=No units."):
        click_and_wait(page, selector)
    assert read_scores(tmp_path) == [2.5, 3.5, None]
    assert page.locator("#entries kbd").all_inner_texts() == ["1", "2", "3"]

    click_and_wait(page, "[aria-label='Edit entry 3']")
    assert page.inner_text("#entry-students").split() == ["s1", "s2"]
    page.fill("#entry-deduction", "2")
    click_and_wait(page, "#entry-save")
    assert (read_scores(tmp_path), page.inner_text("#stored-score")) == ([1, 2, None], "2 / 4")
    click_and_wait(page, ".entry a >> nth=0")
    assert page.locator("#groups .name").all_inner_texts() == ["s1"]

    for expected in ([2.5, 3.5, None], [2.5, None, None], [3.5, None, None], [None] * 3):
        click_and_wait(page, "#undo")
        assert read_scores(tmp_path) == expected
    press_keys(page, "Control+z")
    assert page.locator(".entry").count() == 2


def test_no_order_of_score_and_comment_drops_either(page, open_app, tmp_path):
    open_app(make_class(6))
    press_keys(page, "0", *"After.", "Enter", "Enter")
    page.fill("#score", "1.5")
    page.fill("#comment", "Partial first.")
    click_and_wait(page, "#advance")
    type_text(page, "Before an entry.")
    click_and_wait(page, "text=No steps.")
    press_keys(page, "Enter")
    page.fill("#score", "2,5")  # Without Enter.
    click_and_wait(page, "#groups >> text=s5")
    press_keys(page, "1", *"Mine.", "Enter")
    page.select_option("#earlier-comments", "After.")
    press_keys(page, "Enter", "-", "9", "Enter", "Enter")
    assert get_student(page) == "s6" and "from 0 to 4" in page.inner_text("#alert")
    assert read_results(tmp_path) == [
        (0, "After."),
        (1.5, "Partial first."),
        (2, "Before an entry."),
        (2.5, ""),
        (3, "Mine.\nAfter."),
        (None, None),
    ]


def test_stray_words_and_double_clicks_score_nobody_else(page, open_app, tmp_path):
    open_app(make_class(3))
    type_text(page, "fuzzy, 0 = 1")
    assert (page.input_value("#comment"), read_scores(tmp_path)) == ("fuzzy, 0 = 1", [None] * 3)
    page.dblclick("#zero")
    press_keys(page, "Enter")
    page.dblclick("text=Wrong sign.")
    press_keys(page, "Enter", "=", "Enter", *"not fine 0")
    assert read_results(tmp_path) == [(0, "fuzzy, 0 = 1"), (3, ""), (4, "")]


def test_draft_survives_moving_on_and_a_restart(page, open_app, tmp_path):
    open_app(make_class(2))
    with page.expect_response("**/drafts"):
        press_keys(page, *"Unsure", "Enter", "ArrowRight")
    assert page.input_value("#comment") == "" and "draft" in page.inner_text("#groups")
    open_app(make_class(2), "item=a&student=s1")
    assert "Saved" not in page.inner_text("#saving")
    press_keys(page, "1")
    assert read_results(tmp_path) == [(3, "Unsure"), (None, None)]


def test_two_tas_get_different_answers_and_a_clash_keeps_the_draft(context, page, open_app, tmp_path):
    open_app(make_class(3))
    with serve_in_thread(OutputDirectory(tmp_path), "ta2") as link, context.new_page() as other:
        open_link(other, link)
        assert (get_student(page), get_student(other)) == ("s1", "s2")
        press_keys(page, "=", "Enter")
        assert get_student(page) == "s3"
        click_and_wait(other, "#groups >> text=s3")
        assert "ta1 also has this answer open" in other.inner_text("#notices")
        type_text(page, "My draft.")
        press_keys(other, *"Theirs.", "Enter", "2")
    press_keys(page, "Enter", "0", "Enter", "=")
    assert "ta2 gave 2 / 4. No steps. (-2)\nTheirs." in page.inner_text("#alert")
    assert (get_student(page), page.input_value("#comment")) == ("s3", "My draft.")
    assert read_results(tmp_path)[2] == (2, "Theirs.")
    click_and_wait(page, "text=Replace with mine")
    assert read_results(tmp_path) == [(4, ""), (None, None), (0, "My draft.")]


def test_groups_overrides_and_withdrawal(page, open_app, tmp_path):
    item = make_item(score=1.0, mistake="sign")
    open_app([make_report(f"s{number}", [item]) for number in range(4)], "item=a")
    assert "all 4" in page.inner_text("#group")
    press_keys(page, ">", "@", "=")
    assert read_scores(tmp_path) == [1, 4, 1, 1]
    press_keys(page, "Delete")
    page.reload()
    press_keys(page, "0")
    assert (get_student(page), read_scores(tmp_path)) == ("s1", [1, 0, 1, 1])

    click_and_wait(page, "#groups >> text=sign")
    Gradebook(OutputDirectory(tmp_path)).decide_item("a", {"s3": None}, 3.0, "", "ta2")
    press_keys(page, "-", "2", "Enter")
    click_and_wait(page, "text=Save mine for the rest")
    assert read_scores(tmp_path) == [2, 0, 2, 3]
    press_keys(page, "Control+z")
    assert read_scores(tmp_path) == [1, 0, 1, 3]
    click_and_wait(page, "#anonymous")
    assert not any(f"s{number}" in page.inner_text("body") for number in range(4))
    click_and_wait(page, "#anonymous")


def test_feedback_follows_the_score(page, open_app, tmp_path):
    item = make_item(score=1.0, feedback="A root is taken.", staff={"entries": ENTRIES})
    link = open_app([make_report(items=[item])], "item=a")

    def read_feedback():
        return page.request.get(f"{link}feedback/s001.html").text()

    press_keys(page, "-", "2", "Enter")
    assert "A root is taken." in read_feedback()
    press_keys(page, "1", *"Sloppy.", "Enter", "=")
    assert not any(text in read_feedback() for text in ("A root is taken.", "Wrong sign.", "Sloppy."))
    click_and_wait(page, "text=Keep it")
    assert read_results(tmp_path) == [(4, "Sloppy.")]


def test_tab_from_before_a_regrade_is_refused(page, open_app, tmp_path):
    open_app([make_report(items=[make_item(feedback="Unclear.")])])
    publish_reports(tmp_path, [make_report(items=[make_item(score=4.0, feedback="Now correct.")])])
    press_keys(page, "0")
    assert "Not saved" in page.inner_text("#alert") and "Now correct." in page.inner_text("#findings")
    assert read_scores(tmp_path) == [4]


def test_failures_to_store_and_to_publish_are_shown(page, open_app, tmp_path, monkeypatch):
    open_app(make_class(2))
    with monkeypatch.context() as patches:
        patches.setattr(os, "fsync", raise_disk_full)
        press_keys(page, *"Good.", "Enter", "=", "Enter")
    assert "was not stored" in page.inner_text("#alert")
    shown = [page.inner_text(selector) for selector in ("#stored-score", "#saving", "#groups .pill >> nth=0")]
    assert (get_student(page), shown) == ("s1", ["pending", "Not saved", "?"])
    monkeypatch.setattr(publish, "write_atomically", raise_disk_full)
    click_and_wait(page, "text=Try again")
    page.wait_for_selector("#warning:has-text('out of date')")
    assert read_results(tmp_path)[0] == (4, "Good.")


def test_search_student_view_reload_back_and_half_width(page, open_app):
    items = [make_item(item_id, staff={"source": "x"}) for item_id in "ab"]
    identity = Identity(members=[Member(name="Ünïque Name")])
    open_app([make_report("s1", items), make_report("s2", items, identity=identity)])
    press_keys(page, "/", *"unique", "Enter")
    page.wait_for_selector("#student:has-text('s2')")
    click_and_wait(page, "#student a")
    click_and_wait(page, "#overview >> text=Item b")
    page.reload()
    wait_until_idle(page)
    assert (page.input_value("#items"), get_student(page)[:2]) == ("b", "s2")
    page.go_back()
    page.wait_for_selector("#overview >> text=Item b")
    page.go_back()
    page.wait_for_selector("#findings >> text=Item a")

    page.set_viewport_size({"width": 640, "height": 720})
    for selector in ("#list-button", "#groups >> text=s1", "#full"):
        click_and_wait(page, selector)
    boxes = [page.locator(selector).bounding_box() for selector in ("#work", "#advance", "#top")]
    assert all(box["x"] + box["width"] <= 640 and box["y"] + box["height"] <= 720 for box in boxes)
    assert boxes[0]["width"] == 640 and page.inner_text("#stored-score") == "4 / 4"
    page.set_viewport_size({"width": 1280, "height": 720})


def test_long_list_follows_the_open_answer_and_the_scroll_bar(page, open_app):
    open_app(make_class(90), "item=a&student=s9")
    assert page.locator("#groups [aria-current]").bounding_box()["y"] < 720
    page.locator("#groups").evaluate("list => { list.scrollTop = 0; }")
    click_and_wait(page, "#groups >> text=s10")
    assert get_student(page) == "s10"


def test_pdf_opens_at_the_cited_page_or_at_the_problem(page, open_app, tmp_path):
    content = io.BytesIO()
    with PdfPages(content) as document:
        for heading in ("Problem 1", "Problem 2", "(b) Proof", "Problem 3"):
            figure = Figure((4, 5))
            figure.text(0.1, 0.9, heading)
            document.savefig(figure)
    pdf = add_attachment(OutputDirectory(tmp_path), "document", "all.pdf", content.getvalue(), ".pdf")
    items = [make_item("a", staff={"source": "all.pdf", "page": 2}), make_item("q2b", manual=True)]
    open_app([make_report(items=items, attachments=[pdf])])
    for keys, number in [("", 2), ("]]", 4), ("[[[[", 1), (["Shift+ArrowRight"], 3)]:
        press_keys(page, *keys)
        assert page.evaluate("document.elementFromPoint(500, 250).alt") == f"Page {number}"


def test_notebook_is_rendered_offline_and_every_file_is_reachable(page, open_app, tmp_path):
    png, output_directory = base64.b64encode(make_png()).decode(), OutputDirectory(tmp_path)
    source = r"\begin{align}w &= \frac25\end{align}" + "\n\n![](attachment:a.png) ![](fig.png)"
    cells = [
        {"cell_type": "markdown", "source": source, "attachments": {"a.png": {"image/png": png}}},
        {"cell_type": "code", "source": "w", "outputs": [{"data": {"text/plain": "0.4"}}]},
    ]
    attachments = [
        add_attachment(output_directory, "code", "work.txt", json.dumps({"cells": cells}).encode()),
        add_attachment(output_directory, "document", "fig.png", make_png(), ".png"),
        *(add_attachment(output_directory, "document", f"d{n}.npy", b"\0%d" % n, ".bin") for n in range(15)),
    ]
    open_app([make_report(attachments=attachments)])
    assert page.locator("math mfrac").is_visible()
    widths = "images => Promise.all(images.map((image) => image.decode().then(() => image.naturalWidth)))"
    assert page.locator(".prose img").evaluate_all(widths) == [7, 7]
    assert "not evidence" in page.inner_text(".stored-output")
    click_and_wait(page, "text=5 more")
    click_and_wait(page, "text=d14.npy")
    with page.expect_download() as download:
        page.click("text=Download it")
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == ("d14.npy", b"\x0014")


def test_markup_from_students_stays_inert(context, page, open_app, tmp_path):
    markup = "\"'><b id=live><img src=x onerror=alert(1)>{{7*7}}#?%"
    closing, output_directory = f"</pre></title></svg>{markup}", OutputDirectory(tmp_path)
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" id="live"/>'
    attachments = [
        add_attachment(output_directory, "code", markup, closing.encode()),
        add_attachment(output_directory, "code", markup + ".md", closing.encode()),
        add_attachment(output_directory, "output", markup + "o", closing.encode()),
        add_attachment(output_directory, "figure", markup + "f", svg, ".png"),
    ]
    item = make_item(
        feedback=closing, staff={"found": {closing: [closing]}, "source": markup, "line": 1, "note": closing}
    )
    fields = {
        "identity": Identity(members=[Member(name=closing)]),
        "notes": [closing],
        "missing_packages": [closing],
    }
    link = open_app([make_report(markup, [item], attachments=attachments, **fields)])

    def assert_inert():
        assert markup in page.inner_text("body")
        assert page.locator("#live, [onerror]").count() == 0

    for _ in attachments:
        press_keys(page, ".")
        assert_inert()
    press_keys(page, "/", *"live")
    page.wait_for_selector("#results a")
    assert_inert()
    press_keys(page, "Escape")
    for selector in ("#student a", "#top >> text=Students"):
        click_and_wait(page, selector)
        assert_inert()
    with context.new_page() as image_page:
        image_page.goto(f"{link}files/{attachments[-1].blob}")
        assert image_page.locator("#live").count() == 0
    page.goto((tmp_path / "index.html").as_uri())
    assert_inert()
    page.click("a[href^='students/']:visible")
    assert_inert()
    page.click("text=feedback page")
    assert_inert()
