import pytest

from autograder.model.errors import UsageError
from autograder.model.report import RubricEntry
from autograder.results.current_grades import read_current_grades
from autograder.results.decisions import Decisions, get_decisions_path
from autograder.results.gradebook import DecisionConflict, Gradebook, ItemAssessment
from tests.support.synthetic_reports import make_item, make_report, publish_reports


def make_entry(entry_id, deduction, comment=None):
    return RubricEntry(id=entry_id, comment=comment or f"About {entry_id}.", deduction=deduction)


SIGN, STEPS, UNITS = make_entry("sign", 1), make_entry("steps", 2), make_entry("units", 0.5)


def regrade_class(root, entries=(SIGN, STEPS), item_id="a", **fields):
    item = make_item(item_id, staff={"entries": list(entries)}, **{"title": "Proof"} | fields)
    return publish_reports(root, [make_report(student, [item]) for student in ("s1", "s2", "s3")])


@pytest.fixture
def gradebook(tmp_path):
    """s1 has `sign` and `units`, and s2 has `sign` with half a point added. `units` was made by a TA."""
    gradebook = Gradebook(regrade_class(tmp_path))
    gradebook.revise_entry("a", None, UNITS, "ta1")
    gradebook.store_decision("a", {"s1": None}, ItemAssessment(None, "Own words.", ("units", "sign")), "ta1")
    gradebook.store_decision("a", {"s2": None}, ItemAssessment(None, "", ("sign",), 0.5), "ta1")
    gradebook.update_pages()
    return gradebook


def read_scores(gradebook):
    return [report.items[0].score for report in gradebook.output_directory.read_reports()]


def read_numbers(gradebook):
    report = gradebook.read_report("s3")
    catalog = Decisions.load(gradebook.output_directory).get_catalog(report.items[0], report)
    return {entry.id: number for number, entry in catalog.values()}


def test_edit_rescores_everyone_in_exports_reports_and_pages(gradebook, tmp_path):
    assert read_scores(gradebook) == [2.5, 3.5, None]
    Gradebook(gradebook.output_directory).revise_entry("a", SIGN, make_entry("sign", 4, "Reworded."), "ta2")
    first, second, _ = read_current_grades(gradebook.output_directory)
    assert (first.summary.score, second.summary.score) == (0, 0.5)
    assert "Reworded. (-4)\nAbout units. (-0.5)\nOwn words." in first.comment
    gradebook.update_pages()
    assert read_scores(gradebook) == [0, 0.5, None]
    assert "Reworded." in (tmp_path / "feedback/s2.html").read_text()
    assert "About steps." not in (tmp_path / "feedback/s2.html").read_text()


def test_last_edit_holds_whether_in_the_app_or_in_the_rubric(gradebook, tmp_path):
    gradebook.revise_entry("a", SIGN, make_entry("sign", 2), "ta1")
    regrade_class(tmp_path)
    assert read_scores(gradebook) == [1.5, 2.5, None]
    regrade_class(tmp_path, [make_entry("sign", 3), STEPS])
    assert read_scores(gradebook) == [0.5, 1.5, None]


def test_entry_that_left_the_rubric_needs_another_look(gradebook, tmp_path):
    regrade_class(tmp_path, [STEPS])
    assert read_scores(gradebook) == [None] * 3
    assert "'About sign.'" in gradebook.read_report("s1").items[0].decided.stale


@pytest.mark.parametrize("changes", [{"item_id": "b"}, {"title": "Argument"}])
def test_entries_follow_a_renamed_item(gradebook, tmp_path, changes):
    regrade_class(tmp_path, **changes)
    assert (read_scores(gradebook), read_numbers(gradebook)["units"]) == ([2.5, 3.5, None], 3)


def test_numbers_survive_edits_deletions_and_additions(gradebook, tmp_path):
    gradebook.revise_entry("a", STEPS, None, "ta1")
    gradebook.revise_entry("a", UNITS, make_entry("units", 1), "ta1")
    gradebook.revise_entry("a", None, make_entry("new", 1), "ta1")
    regrade_class(tmp_path, [SIGN, STEPS, make_entry("added", 1)])
    assert read_numbers(gradebook) == {"sign": 1, "units": 3, "new": 4, "added": 5}


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        (SIGN, None, UsageError, "off 2 answers"),
        (SIGN, make_entry("sign", 5), UsageError, "from 0 to 4"),
        (make_entry("sign", 3), SIGN, DecisionConflict, "changed this entry"),
        (None, UNITS, DecisionConflict, "changed this entry"),
    ],
)
def test_invalid_revision_is_refused(gradebook, old, new, error, message):
    with pytest.raises(error, match=message):
        gradebook.revise_entry("a", old, new, "ta1")


def test_unknown_entry_is_refused(gradebook):
    with pytest.raises(DecisionConflict, match="no entry 'other'"):
        gradebook.store_decision("a", {"s3": None}, ItemAssessment(None, "", ("other",)), "ta1")


@pytest.mark.parametrize("line_count", range(4))
def test_truncated_log_loses_no_applied_entry_or_edit(gradebook, tmp_path, line_count):
    gradebook.revise_entry("a", SIGN, make_entry("sign", 2), "ta1")
    gradebook.update_pages()
    path = get_decisions_path(gradebook.output_directory)
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:line_count]))
    regrade_class(tmp_path)
    assert read_scores(gradebook) == [1.5, 2.5, None]
