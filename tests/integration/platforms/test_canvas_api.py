"""`grade canvas pull` and `push` against a loopback Canvas. The reports are synthetic."""

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.model.late_policy import LatePolicy
from autograder.platforms.canvas_api import transport
from tests.support.canvas_server import TOKEN, CanvasSite
from tests.support.downloads import load_class
from tests.support.gradebooks import Course
from tests.support.grading import write_files
from tests.support.synthetic_reports import make_item, make_report

TEN_PERCENT = LatePolicy(percent_per_day=10)
TWO_DAYS_LATE = "2027-01-06T01:00:00Z"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("CANVAS_TOKEN", TOKEN)
    monkeypatch.setattr(transport, "RETRY_DELAYS", (0,) * 7)
    with CanvasSite() as site:
        for user_id, name in ((101, "Student, Añ"), (102, "Student, Bo"), (103, "Student, Cy")):
            site.enroll(user_id, name)
            site.submit(user_id, {"hw.py": f"print({user_id})"})
        yield site
    assert not any(site.store_authorizations)


def run_pull(site, tmp_path, status=0, url=None):
    arguments = ["canvas", "pull", url or site.url, "--to", str(tmp_path / "pulled")]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    assert TOKEN not in result.output
    return result.output


def grade_directory(directory, policy=None, score=8.0):
    reports = [
        make_report(
            s.student, [make_item("a", score, 10.0)], s.fingerprint, identity=s.identity, late_policy=policy
        )
        for s in load_class(directory).values()
    ]
    return Course(directory.parent, *reports)


def pull_and_grade(site, tmp_path, policy=None, score=8.0):
    run_pull(site, tmp_path)
    return grade_directory(tmp_path / "pulled", policy, score)


def run_push(course, site, *options, status=0):
    return course.run("canvas", "push", site.url, "--send", *options, status=status)


def count_comments(site):
    return [len(student.comments) for student in site.students.values()]


@pytest.mark.parametrize("throttle_status", [403, 429])
def test_pull_reads_every_page_with_times_and_groups(site, tmp_path, throttle_status):
    site.throttle_status = throttle_status
    site.enroll(104, "Student, Di", group=(7, "Team 7"))
    site.enroll(105, "Student, Ed", group=(7, "Team 7"), due="2027-01-09T23:59:00Z")
    site.enroll(106, "Student, Flo")
    site.submit(105, {"hw.py": "print(7)"}, TWO_DAYS_LATE)
    site.submit(103, {}, TWO_DAYS_LATE, body="<p>x = 3</p>")
    assert "No submission: 1\n  Student, Flo (106)" in run_pull(site, tmp_path)
    submissions = load_class(tmp_path / "pulled")
    assert {student: (s.files, s.identity.late) for student, s in submissions.items()} == {
        "studentañ_101": ({"hw.py": b"print(101)"}, False),
        "studentbo_102": ({"hw.py": b"print(102)"}, False),
        "studentcy_103": ({"text.html": b"<p>x = 3</p>"}, True),
        "team7_104": ({"hw.py": b"print(7)"}, False),
    }
    team = submissions["team7_104"].identity
    assert [member.platform_id for member in team.members] == ["104", "105"]
    assert (team.submitted_at.day, team.due_at.day) == (6, 9)


def test_second_pull_downloads_only_failed_and_resubmitted_work(site, tmp_path):
    site.failures["GET", f"/files/{site.students[102].file_ids[0]}"] = "truncate"
    assert "received 0 of 10 bytes" in run_pull(site, tmp_path, status=1)
    assert list(load_class(tmp_path / "pulled")) == ["studentañ_101", "studentcy_103"]
    site.submit(103, {"new.py": "print(2)"}, TWO_DAYS_LATE)
    site.download_count = 0
    assert "Replaced by a resubmission: 1" in run_pull(site, tmp_path)
    assert site.download_count == 2
    assert load_class(tmp_path / "pulled")["studentcy_103"].files == {"new.py": b"print(2)"}


def test_file_names_stay_inside_the_submission(site, tmp_path):
    site.submit(101, {"../../canary.py": "1", "..": "2", "A.py": "3", "a.py": "4", "é" * 300 + ".py": "5"})
    run_pull(site, tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["pulled"]
    assert sorted(path.read_text() for path in (tmp_path / "pulled/studentañ_101").iterdir()) == list("12345")


def test_pull_refuses_a_directory_with_other_content(site, tmp_path):
    write_files(tmp_path / "pulled", {"studentbo_102/notes.txt": "mine"})
    assert "--to" in run_pull(site, tmp_path, status=2)
    assert (tmp_path / "pulled/studentbo_102/notes.txt").read_text() == "mine"


def test_link_to_another_origin_is_not_followed(site, tmp_path):
    site.link_origin = site.store_origin
    assert "gets no token" in run_pull(site, tmp_path, status=2)
    assert site.store_authorizations == []


@pytest.mark.parametrize(
    ("token", "message"), [("", "Set CANVAS_TOKEN"), ("a\nb", "Set"), ("old", "rejects")]
)
def test_unusable_token_is_a_usage_error(site, tmp_path, monkeypatch, token, message):
    monkeypatch.setenv("CANVAS_TOKEN", token)
    assert message in run_pull(site, tmp_path, status=2)


def test_url_must_name_an_assignment_over_https(site, tmp_path):
    assert "/courses/12/assignments/34" in run_pull(site, tmp_path, 2, site.origin)
    assert "https://" in run_pull(site, tmp_path, 2, site.url.replace("http:", "ftp:"))


def test_push_previews_by_default_and_posts_once(site, tmp_path):
    course = pull_and_grade(site, tmp_path)
    assert "To post: 3\n  Student, Añ (101): none -> 8, with feedback" in course.run(
        "canvas", "push", site.url
    )
    assert site.write_count == 0
    site.throttle_status = 403
    run_push(course, site)
    assert site.get_scores() == {101: 8, 102: 8, 103: 8}
    assert site.get_pages(102) == [(course.out / "feedback/studentbo_102.html").read_text()]
    site.write_count = 0
    assert "3 already up to date" in run_push(course, site)
    assert site.write_count == 0
    course.run("adjust", "studentbo_102", "1")
    run_push(course, site)
    assert (site.get_score(102), count_comments(site)) == (9, [1, 2, 1])
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("call", [("PUT", "/102"), ("POST", "/102/comments/files")])
def test_push_resumes_without_repeating_a_comment(site, tmp_path, call, moment):
    course = pull_and_grade(site, tmp_path)
    site.failures = {call: moment, ("GET", "/103"): "before"}
    assert "Failed (run the command again): 1\n  Student, Bo (102)" in run_push(course, site, status=1)
    assert site.get_score(103) == 8
    run_push(course, site)
    assert site.get_scores() == {101: 8, 102: 8, 103: 8}
    assert [len(site.get_pages(user_id)) for user_id in site.students] == count_comments(site) == [1, 1, 1]


def test_push_skips_resubmitted_excused_and_extended_students(site, tmp_path):
    course = pull_and_grade(site, tmp_path)
    site.submit(101, {"hw.py": "print(0)"})
    site.students[102].excused = True
    site.students[103].due = "2027-01-09T23:59:00Z"
    output = run_push(course, site)
    assert all(
        words in output for words in ("resubmitted since", "excused", "due date or late status changed")
    )
    assert site.write_count == 0


def test_push_skips_a_student_who_resubmits_during_it(site, tmp_path):
    course = pull_and_grade(site, tmp_path)
    site.before_request = lambda: site.write_count and site.submit(103, {"hw.py": "print(0)"})
    assert "resubmitted" in run_push(course, site)
    assert site.get_scores() == {101: 8, 102: 8, 103: None}


def test_pending_points_and_another_maximum_need_an_option(site, tmp_path):
    course = pull_and_grade(site, tmp_path, score=None)
    assert "points are pending" in run_push(course, site) and site.write_count == 0
    course = grade_directory(tmp_path / "pulled")
    site.assignment["points_possible"] = 50
    assert "--maximum scale" in run_push(course, site, status=2)
    run_push(course, site, "--maximum", "scale")
    assert site.get_score(101) == 40


@pytest.mark.parametrize(
    ("policy", "canvas_percent", "expected", "entered"),
    [
        (TEN_PERCENT, None, 6, 6),
        (TEN_PERCENT, 10, 6, 8),
        (TEN_PERCENT, 25, 6, 6),
        (LatePolicy(percent_per_day=10, grace_minutes=3000), 10, 8, 8),
        (None, 10, 6, 8),
    ],
)
def test_late_penalty_is_applied_once(site, tmp_path, policy, canvas_percent, expected, entered):
    site.percent_per_day = canvas_percent
    site.submit(101, {"hw.py": "print(0)"}, TWO_DAYS_LATE)
    for _ in range(2):  # What the first push leaves in Canvas must not change the second round.
        assert "Check in Canvas" not in run_push(pull_and_grade(site, tmp_path, policy), site)
        assert (site.get_score(101), site.students[101].entered_score) == (expected, entered)
    assert count_comments(site) == [1, 1, 1]


def test_status_set_in_canvas_overrides_the_dates(site, tmp_path):
    site.submit(101, {"hw.py": "print(0)"}, TWO_DAYS_LATE)
    site.students[101].late_policy_status = "none"
    site.students[102].late_policy_status, site.students[102].seconds_late_override = "late", 3 * 86400
    run_push(course := pull_and_grade(site, tmp_path, TEN_PERCENT), site)
    assert site.get_scores() == {101: 8, 102: 5, 103: 8}
    site.percent_per_day = 25
    assert "lateness that staff entered" in run_push(course, site)
    assert site.students[102].seconds_late_override == 3 * 86400


def test_group_members_with_different_due_dates_get_one_score(site, tmp_path):
    site.percent_per_day = 10
    site.enroll(104, "Student, Di", group=(7, "Team 7"))
    site.enroll(105, "Student, Ed", group=(7, "Team 7"), due="2027-01-05T23:59:00Z")
    site.submit(104, {"hw.py": "print(7)"}, TWO_DAYS_LATE)
    run_push(pull_and_grade(site, tmp_path, TEN_PERCENT), site)
    assert (site.get_score(104), site.get_score(105)) == (7, 7)
    assert count_comments(site) == [1] * 5


def test_anonymous_assignment_is_pulled_and_graded_without_names(site, tmp_path):
    site.assignment["anonymize_students"] = True
    course = pull_and_grade(site, tmp_path)
    assert "Student" not in (tmp_path / "pulled/canvas_submissions.json").read_text()
    for _ in range(2):
        assert "Student" not in run_push(course, site)
    assert (site.get_scores(), count_comments(site)) == ({101: 8, 102: 8, 103: 8}, [1, 1, 1])
    assert "Item a (8 / 10)" in site.students[101].comments[0]["comment"]
    site.assignment["anonymize_students"] = False
    assert "3 already up to date" in run_push(course, site)
    assert "other ids" in run_pull(site, tmp_path, status=2)


@pytest.mark.parametrize("prefix", ["student_{}", "anon_aB{}"])
def test_bulk_download_can_be_pushed(site, tmp_path, prefix):
    files = {f"{prefix.format(s.id)}_{s.file_ids[0]}_hw.py": "print(1)" for s in site.students.values()}
    course = grade_directory(write_files(tmp_path / "download", files))
    site.submit(102, {"hw.py": "print(0)"})
    assert "resubmitted" in run_push(course, site)
    assert site.get_scores() == {101: 8, 102: None, 103: 8}
