from bs4 import BeautifulSoup

from autograder.reports.pages import render_index_page
from autograder.reports.summary import Summary
from autograder.results.gradebook import Gradebook
from tests.support.synthetic_reports import make_item, make_report, publish_reports

HINTS = {"sign": "Check the sign."}
REPORTS = [
    make_report(
        "s1", [make_item("a", 1.0, mistake="sign"), make_item("b", 2.0, mistake="sign")], mistakes=HINTS
    ),
    make_report("s2", [make_item("a", 0.0, feedback="It differs. See line 3."), make_item("b", 4.0)]),
    make_report("s3", [make_item("a", 4.0), make_item("b", 4.0)]),
    make_report("s4", [make_item("a", 3.5, feedback="It differs. See line 9."), make_item("b")]),
]


def select_texts(html, selector):
    return [" ".join(tag.text.split()) for tag in BeautifulSoup(html, "html.parser").select(selector)]


def render_class(reports=REPORTS):
    return render_index_page([Summary.from_report(report) for report in reports]).replace("\u2212", "-")


def test_an_item_lists_its_causes_with_students_and_points():
    html = render_class()
    assert select_texts(html, "#item-a .cause") == [
        "It differs. 2 students -4.5 s2 -4 s4 -0.5",
        "sign Check the sign. 1 student -3 s1 -3",
    ]
    assert select_texts(html, "#item-a summary .score") == ["7.5"]
    assert select_texts(html, "#item-b .cause")[-1] == "Waiting for a TA s4"
    assert 'href="students/s2.html#item-a"' in html


def test_a_mistake_has_its_description_and_its_cost_over_all_items():
    assert select_texts(render_class(), ".mistakes .item") == ["sign Check the sign. 1 student -5 s1 -5"]


def test_students_are_in_order_of_score():
    assert select_texts(render_class(), ".students a") == ["s3", "s2", "s4", "s1"]


def test_a_tas_comment_is_the_cause(tmp_path):
    Gradebook(publish_reports(tmp_path, REPORTS)).decide_item("b", {"s4": None}, 1.0, "No units.", "ta1")
    assert any("No units." in text for text in select_texts((tmp_path / "index.html").read_text(), ".cause"))


def test_an_empty_class_renders():
    assert "No reports" in render_class([])
