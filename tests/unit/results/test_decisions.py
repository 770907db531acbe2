import csv
import pickle

import pytest

from autograder.model.errors import UsageError
from autograder.results.decisions import Decision, Decisions, append_decision, get_decisions_path
from autograder.results.gradebook import DecisionConflict, Gradebook
from autograder.results.publish import publish_class, publish_student
from tests.support.synthetic_reports import make_item, make_report, publish_reports


@pytest.fixture
def output_directory(tmp_path):
    return publish_reports(
        tmp_path,
        [
            make_report("s001", [make_item("a", 1.0), make_item("b")]),
            make_report("s002", [make_item("a"), make_item("b")]),
        ],
    )


def decide_item(output_directory, student="s001", item_id="a", score=3.0, comment="Nearly."):
    Gradebook(output_directory).decide_item(item_id, {student: None}, score, comment, "ta1")


def read_first_item(output_directory, student="s001"):
    return output_directory.read_report(student).items[0]


def read_csv_scores(output_directory):
    with (output_directory.root / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(file)}


def test_a_decision_reaches_every_output_and_stands_after_a_regrade(output_directory):
    decide_item(output_directory)
    publish_reports(output_directory.root, [make_report("s001", [make_item("a", 2.0), make_item("b")])])
    decided = read_first_item(output_directory)
    assert (decided.status, decided.score, decided.decided.automatic.score) == ("partial", 3, 2)
    assert decided.decided.by == "ta1"
    assert read_csv_scores(output_directory) == {"s001": 3, "s002": 0}
    for page in ("students/s001.html", "feedback/s001.html"):
        assert "Nearly." in (output_directory.root / page).read_text()
    assert "3 / 8" in (output_directory.root / "index.html").read_text()


def test_zero_is_a_decision(output_directory):
    decide_item(output_directory, "s002", score=0.0)
    assert (
        read_first_item(output_directory, "s002").status,
        output_directory.read_report("s002").pending,
    ) == ("failed", 4)


def test_applying_twice_changes_nothing_and_withdrawing_restores_the_automatic_report(output_directory):
    automatic = output_directory.read_report("s001")
    decide_item(output_directory)
    decided = output_directory.read_report("s001")
    assert Decisions.load(output_directory).apply_to(decided) == decided != automatic
    decide_item(output_directory, score=None)
    assert output_directory.read_report("s001").items == automatic.items
    assert len(get_decisions_path(output_directory).read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("changed", "reason"),
    [
        (make_report(items=[make_item("a", 4.0)], fingerprint="second"), "submission changed"),
        (make_report(items=[make_item("a", 8.0, max_score=8.0)]), "from 4 to 8"),
    ],
)
def test_a_stale_decision_is_kept_and_leaves_the_item_pending(output_directory, changed, reason):
    decide_item(output_directory)
    publish_reports(output_directory.root, [changed])
    stale = read_first_item(output_directory)
    assert (stale.status, stale.score, stale.decided.score) == ("needs_review", None, 3)
    assert reason in stale.decided.stale
    assert "Nearly." not in (output_directory.root / "feedback/s001.html").read_text()
    decide_item(output_directory)
    assert (read_first_item(output_directory).score, read_first_item(output_directory).decided.stale) == (
        3,
        None,
    )


def test_a_decision_waits_for_an_item_that_left_the_rubric(output_directory):
    decide_item(output_directory)
    publish_reports(output_directory.root, [make_report(items=[make_item("b")])])
    decide_item(output_directory, item_id="b")
    publish_reports(output_directory.root, [make_report(items=[make_item("a"), make_item("b")])])
    assert output_directory.read_report("s001").score == 6


def test_a_write_cut_at_any_byte_loses_no_other_decision(output_directory):
    decide_item(output_directory)
    path = get_decisions_path(output_directory)
    before = path.read_bytes()
    decide_item(output_directory, score=2.0, comment='Größe \\ "x"\n')
    line = path.read_bytes()[len(before) :]
    next_decision = Decision.model_validate_json(before).model_copy(
        update={"item": "b", "title": "Item b", "score": 1.0, "students": {"s002": "first"}}
    )
    for cut in range(len(line)):
        path.write_bytes(before + line[:cut])
        expected = 2 if cut == len(line) - 1 else 3
        assert Decisions.load(output_directory).get_latest("s001", "a", "Item a").score == expected
        append_decision(output_directory, next_decision)
        loaded = Decisions.load(output_directory)
        assert (
            loaded.get_latest("s001", "a", "Item a").score,
            loaded.get_latest("s002", "b", "Item b").score,
        ) == (expected, 1)


def test_a_decision_stored_just_before_a_kill_is_published_at_the_next_start(output_directory):
    unpublished = output_directory.get_report_path("s001").read_bytes()
    decide_item(output_directory)
    output_directory.get_report_path("s001").write_bytes(unpublished)
    Gradebook(output_directory).publish_class()
    assert read_first_item(output_directory).score == read_csv_scores(output_directory)["s001"] == 3


@pytest.mark.parametrize(
    "save",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\n" + text + b"\n \n",
        bytes.rstrip,
    ],
)
def test_the_file_may_pass_through_an_editor(output_directory, save):
    decide_item(output_directory)
    get_decisions_path(output_directory).write_bytes(save(get_decisions_path(output_directory).read_bytes()))
    decide_item(output_directory, "s002")
    assert read_csv_scores(output_directory) == {"s001": 3, "s002": 3}


@pytest.mark.parametrize(
    ("old", "new"),
    [('"version":1', '"version":2'), ("3.0", "30.0"), ('"score":3.0', '"score":3,5'), ("}}", "")],
)
def test_a_damaged_line_is_named_and_never_skipped(output_directory, old, new):
    decide_item(output_directory)
    good = get_decisions_path(output_directory).read_text()
    get_decisions_path(output_directory).write_text(good + good.replace(old, new))
    with pytest.raises(UsageError, match=r"decisions\.jsonl, line 2"):
        Decisions.load(output_directory)


def test_the_second_of_two_tas_on_one_answer_is_told(output_directory):
    etag = Gradebook(output_directory).read_rows()["s001"].entries["a"].etag
    decide_item(output_directory)
    with pytest.raises(DecisionConflict):
        Gradebook(output_directory).decide_item("a", {"s002": None, "s001": etag}, 0.0, "", "ta2")
    assert (read_first_item(output_directory).score, read_first_item(output_directory, "s002").score) == (
        3,
        None,
    )


def test_a_summary_from_before_a_decision_does_not_undo_it(output_directory):
    summary = publish_student(
        output_directory, make_report("s001", [make_item("a", 1.0, staff={"expected": "secret"})])
    )
    decide_item(output_directory)
    publish_class(output_directory, [summary])
    assert read_csv_scores(output_directory) == {"s001": 3, "s002": 0}
    assert b"secret" not in pickle.dumps(summary)
