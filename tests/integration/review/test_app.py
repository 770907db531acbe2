import contextlib

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.results.gradebook import Gradebook
from autograder.results.output_directory import OutputDirectory
from autograder.review.answers import list_answers
from autograder.review.app import create_app
from autograder.review.renderer import SandboxRenderer
from tests.support.synthetic_reports import (
    add_attachment,
    make_item,
    make_pending_class,
    make_report,
    publish_reports,
)


@pytest.fixture
def client(tmp_path):
    damaged = add_attachment(OutputDirectory(tmp_path), "document", "bad.pdf", b"%PDF-1.4 <script>", ".pdf")
    output_directory = publish_reports(
        tmp_path, [*make_pending_class(tmp_path, 1), make_report("s002", attachments=[damaged])]
    )
    with contextlib.closing(SandboxRenderer(output_directory)) as renderer:
        yield create_app(Gradebook(output_directory), renderer, "key", "ta1").test_client()


def make_request_body(client, **changes):
    member = client.get("/key/answers?item=a").json["answers"][0]
    return {"item": "a", "students": {member["student"]: member["etag"]}, "score": 4, "comment": ""} | changes


def group_students(tmp_path, *items, **more):
    output_directory = publish_reports(
        tmp_path, [make_report(f"s{number}", [item], **more) for number, item in enumerate(items)]
    )
    return list_groups(output_directory)


def read_answers(output_directory):
    gradebook = Gradebook(output_directory)
    return list_answers(gradebook, gradebook.read_rows().values(), "a")


def list_groups(output_directory):
    groups = {}
    for answer in read_answers(output_directory):
        groups.setdefault(answer["groupKey"], []).append(answer["student"])
    return sorted(groups.values())


@pytest.mark.parametrize(
    ("one", "other", "together"),
    [
        (
            make_item(score=1, mistake="m", staff={"found": 1}),
            make_item(score=1, mistake="m", staff={"found": 2}),
            True,
        ),
        (make_item(score=1, mistake="m"), make_item(score=1, mistake="n"), False),
        (make_item(score=1, mistake="m"), make_item(score=2, mistake="m"), False),
        (make_item(staff={"found": 0, "source": "x"}), make_item(staff={"found": 0, "source": "y"}), True),
        (make_item(staff={"found": 1, "expected": 1}), make_item(staff={"found": 1, "expected": 2}), False),
        (make_item(staff={"found": [], "source": "x"}), make_item(staff={"found": [], "source": "x"}), False),
        (make_item(staff={"source": "x"}), make_item(staff={"source": "x"}), False),
        (make_item(manual=True), make_item(manual=True), True),
        (make_item(score=0, feedback="Not handed in."), make_item(score=0, feedback="Not handed in."), True),
        (make_item(manual=True, staff={"found": 1, "source": "x"}),) * 2 + (False,),
        (make_item(status="error"), make_item(status="error"), False),
        (make_item(staff={"found": [1, "..."]}),) * 2 + (False,),
        (
            make_item(feedback="Typed.", staff={"found": 1}),
            make_item(feedback="Stopped.", staff={"found": 1}),
            False,
        ),
    ],
)
def test_grouping(tmp_path, one, other, together):
    assert group_students(tmp_path, one, other) == ([["s0", "s1"]] if together else [["s0"], ["s1"]])


@pytest.mark.parametrize(
    "item",
    [make_item(manual=True, staff={"note": "No file."}), make_item(score=0, feedback="Not handed in.")],
)
@pytest.mark.parametrize(("fingerprints", "group_count"), [("xx", 1), ("xy", 2)])
def test_answers_that_were_not_found_are_grouped_only_for_identical_files(
    tmp_path, item, fingerprints, group_count
):
    reports = [
        make_report(f"s{index}", [item], fingerprint) for index, fingerprint in enumerate(fingerprints)
    ]
    assert len(list_groups(publish_reports(tmp_path, reports))) == group_count


def test_work_that_could_not_be_opened_is_not_taken_for_none(tmp_path):
    for unread in (make_item(), make_item(manual=True)):
        assert len(group_students(tmp_path, unread, unread, notes=["The archive is encrypted."])) == 2


def test_a_member_decided_alone_leaves_its_group(tmp_path):
    items = [make_item(score=1, mistake="m")] * 3
    group_students(tmp_path, *items)
    Gradebook(OutputDirectory(tmp_path)).decide_item("a", {"s1": None}, 1.0, "Own words.", "ta1")
    assert group_students(tmp_path, *items) == [["s0", "s2"], ["s1"]]


def test_a_decision_to_confirm_keeps_its_share_of_changed_points(tmp_path):
    gradebook = Gradebook(publish_reports(tmp_path, [make_report()]))
    gradebook.decide_item("a", {"s001": None}, 3.0, "Nearly.", "ta1")
    publish_reports(tmp_path, [make_report(items=[make_item(max_score=2)])])
    decision = read_answers(gradebook.output_directory)[0]["decision"]
    assert (decision["score"], decision["comment"]) == (1.5, "Nearly.")


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/wrong/decisions", {}),
        ("/", {}),
        ("/key/decisions", {"Host": "elsewhere.example"}),
        ("/key/decisions", {"Origin": "http://localhost:1"}),
        ("/key/decisions", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}),
    ],
)
def test_foreign_requests_are_refused(client, tmp_path, path, headers):
    assert client.post(path, json=make_request_body(client), headers=headers).status_code == 403
    assert not (tmp_path / "decisions.jsonl").exists()


@pytest.mark.parametrize(
    "invalid_fields",
    [
        {"score": 4.5},
        {"score": -1},
        {"score": True},
        {"item": "z"},
        {"students": {}},
        {"students": {"../x": ""}},
    ],
)
def test_a_bad_decision_is_refused(client, tmp_path, invalid_fields):
    assert client.post("/key/decisions", json=make_request_body(client, **invalid_fields)).status_code == 400
    assert not (tmp_path / "decisions.jsonl").exists()


def test_a_decision_on_what_has_changed_since_is_refused(client):
    body = make_request_body(client)
    assert [client.post("/key/decisions", json=body).status_code for _ in range(2)] == [200, 409]


def test_a_pdf_page_is_drawn_and_a_damaged_one_offered_as_a_download(client, tmp_path):
    good, damaged = (report.attachments[0].blob for report in OutputDirectory(tmp_path).read_reports())
    assert f"pages/{good}/1.png" in client.get("/key/work?item=a&student=s001").text
    with client.get(f"/key/pages/{good}/1.png") as image:
        assert (image.mimetype, image.data[1:4]) == ("image/png", b"PNG")
    assert "cannot be shown" in client.get("/key/work?item=a&student=s002").text
    with client.get(f"/key/files/{damaged}") as download:
        assert download.headers["Content-Disposition"].startswith("attachment")
        assert download.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    ("arguments", "status", "expected_output"),
    [
        ("override s001 a 2.5 --comment Fine", 0, "? -> 2.5 of 4"),
        ("override s001 a --withdraw", 0, "? -> ? of 4"),
        ("override s001 a", 2, "either SCORE or --withdraw"),
        ("override s001 a 5", 2, "between 0 and 4"),
        ("override s001 a nan", 2, "between 0 and 4"),
        ("override s01 a 1", 2, "Nearest: 's001'"),
        ("override s001 aa 1", 2, "Nearest: 'a'"),
        ("show s001", 0, "pending 4"),
        ("show ../reports/s001", 2, "no student"),
    ],
)
def test_commands(tmp_path, arguments, status, expected_output):
    publish_reports(tmp_path, [make_report()])
    result = CliRunner().invoke(main, [*arguments.split(), "--out", str(tmp_path)])
    assert result.exit_code == status
    assert expected_output in result.output


def test_directory_without_reports_is_a_usage_error(tmp_path):
    result = CliRunner().invoke(main, ["review", "--out", str(tmp_path)])
    assert (result.exit_code, "no reports" in result.output) == (2, True)
