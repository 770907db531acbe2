import pytest

from autograder.platforms import moodle
from autograder.platforms.uploads import group_uploads, parse_uploads
from tests.support.gradebooks import CANVAS, MOODLE, Course, make_graded_report, make_upload_report, parse_csv

TEAMS = """\
Identifier,Full name,Group,Grade,Maximum Grade
Participant 1,A Student,Team 2,,10.00
Participant 2,B Student,Team 2,,10.00
Participant 3,C Student,Team 9,,10.00
"""
TRANSLATED_TEAMS = "Tunniste,Nimi,Ryhmä,Arvosana,Enintään\n" + TEAMS.partition("\n")[2]


@pytest.mark.parametrize(
    "report",
    [
        make_graded_report("0072"),
        make_graded_report("72"),
        make_graded_report("BO"),
        make_graded_report("102"),
        make_graded_report("юля_student"),
        make_upload_report("studentюля", "102"),
        make_graded_report("x", 7.5, {"name": "Other Name", "institution_id": "0072"}),
        make_graded_report("x", 7.5, {"name": "Y. Student", "email": "bo@example.edu"}),
        make_graded_report("x", 7.5, {"name": "Юля Student"}),
    ],
)
def test_each_kind_of_id_finds_its_row(tmp_path, report):
    assert Course(tmp_path, report).export_canvas() == {"102": "7.50"}


@pytest.mark.parametrize(
    "stranger",
    [
        make_graded_report("dropped"),
        make_graded_report("x", 7.5, {"name": "Someone Else", "email": "bo@example.org"}),
        make_upload_report("studentюля", "999"),
        make_upload_report("anon", "00102"),
        make_graded_report("x", 7.5, {"name": "Юля Student", "institution_id": "999"}),
    ],
)
def test_unmatched_submission_is_listed(tmp_path, stranger):
    course = Course(tmp_path, make_graded_report("cy"), stranger)
    assert course.export_canvas() == {"103": "7.50"}
    assert f"{stranger.student}: no row" in course.output


def test_ambiguous_id_matches_no_row(tmp_path):
    course = Course(tmp_path, make_graded_report("an"), make_graded_report("102"))
    assert course.export_canvas(CANVAS.replace("0073", "102")) == {"101": "7.50"}
    assert "102: could be Student, Cy (103) or Student, Юля (102)" in course.output


def test_duplicate_submissions_are_not_exported(tmp_path):
    course = Course(
        tmp_path, make_graded_report("bo", 1.0), make_graded_report("0072", 2.0), make_graded_report("cy")
    )
    assert course.export_canvas() == {"103": "7.50"}
    assert "Student, Юля (102): 0072, bo" in course.output


def test_every_member_of_a_gradescope_group_gets_the_grade(tmp_path):
    members = [{"email": "an@example.edu"}, {"name": "Cy Student"}, {"name": "Gone Student"}]
    course = Course(tmp_path, make_graded_report("group", 7.5, *members))
    assert course.export_canvas() == course.export_moodle() == {"101": "7.50", "103": "7.50"}
    assert "group: Gone Student: no row" in course.output


def test_moodle_group_matches_by_name_when_id_collides(tmp_path):
    course = Course(tmp_path, make_upload_report("Team 2", "3"), make_upload_report("Renamed", "1", 1.0))
    assert course.export_moodle(TEAMS) == {"1": "7.50", "2": "7.50"}
    assert "Renamed_1: no row" in course.output


def test_a_team_in_a_translated_worksheet(tmp_path):
    written = Course(tmp_path, make_upload_report("Team 2", "3")).export("moodle", TRANSLATED_TEAMS)
    assert [(row["Nimi"], row["Arvosana"]) for row in parse_csv(written)] == [
        ("A Student", "7.50"),
        ("B Student", "7.50"),
    ]


def test_blind_marking(tmp_path):
    course = Course(tmp_path, make_upload_report("Participant", "102"))
    assert course.export_moodle(MOODLE.replace("Full name", "Other")) == {"102": "7.50"}
    assert "Check these" not in course.output


@pytest.mark.parametrize(
    "pairs",
    [
        "submission;student\nteam7_101;an\nteam7_101;0073\n",
        "name,canvas_user_id,group_name\nA,101,Team 7\nB,102,Team 8\nC,103,Team 7\n",
    ],
)
def test_canvas_group_is_flagged_and_resolved_by_match_file(tmp_path, pairs):
    course = Course(tmp_path, make_upload_report("team7", "101"))
    assert course.export_canvas() == {"101": "7.50"}
    assert "For a group, use --match" in course.output
    (tmp_path / "pairs.csv").write_text(pairs)
    assert course.export_canvas(CANVAS, "--match", tmp_path / "pairs.csv") == {"101": "7.50", "103": "7.50"}


def test_terminal_escapes_in_names_are_escaped(tmp_path):
    course = Course(tmp_path, make_graded_report("bo"))
    course.export_canvas(CANVAS.replace("Cy", "\x1b[2J"))
    assert "\\x1b[2J" in course.output


def make_moodle_report(download_name):
    (entry,) = group_uploads(parse_uploads([download_name], moodle.parse_upload_name), ())
    return make_graded_report(entry.student, 7.5, entry.identity.members[0].model_dump())


def test_unmatched_team_id_is_not_a_participant_id_in_a_translated_worksheet(tmp_path):
    course = Course(tmp_path, make_upload_report("Team 2", "7"), make_upload_report("Renamed", "3"))
    assert [row["Nimi"] for row in parse_csv(course.export("moodle", TRANSLATED_TEAMS))] == [
        "A Student",
        "B Student",
    ]


@pytest.mark.parametrize(
    ("team", "prefix"),
    [
        ("Bob's team", "Bobs team_3"),
        ("Bob's team", "Bob#039;s team_3"),
        ("R&D", "Ramp;D_3"),
        ("Lab 1/2", "Lab 12_3"),
        ("Team-9", "Team-9_3"),
        ("Default group", "Default group"),
    ],
)
def test_moodle_team_matches_its_download_name(tmp_path, team, prefix):
    course = Course(tmp_path, make_moodle_report(f"{prefix}_assignsubmission_file"))
    assert course.export_moodle(TEAMS.replace("Team 2", team)) == {"1": "7.50", "2": "7.50"}


def test_moodle_4_0_team_copy_matches_its_member(tmp_path):
    course = Course(tmp_path, make_moodle_report("Team 2-B Student_2_assignsubmission_file_"))
    assert course.export_moodle(TEAMS) == {"2": "7.50"}


def test_teams_with_one_download_name_match_neither(tmp_path):
    course = Course(tmp_path, make_upload_report("Lab 12", "3"))
    course.export("moodle", TEAMS.replace("Team 2", "Lab 1/2").replace("Team 9", "Lab 12"), status=2)
    assert "could be the team" in course.output


def test_anonymous_canvas_export_fails_with_advice(tmp_path):
    course = Course(tmp_path, make_upload_report("anon", "aB3xY"))
    (tmp_path / "match.csv").write_text("submission,student\nanon_aB3xY,103\n")
    sheet = CANVAS.replace(",9.00,", ",N/A,")
    assert course.export("canvas", sheet, "--match", tmp_path / "match.csv", status=2) is None
    assert "grade canvas push" in course.output
