from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.model.errors import UsageError
from autograder.model.late_policy import LatePolicy
from autograder.model.report import Identity, Member
from autograder.model.timestamps import parse_time
from autograder.platforms import times_file
from autograder.platforms.times_file import read_times_file, record_times
from tests.support.synthetic_reports import make_item, make_report, publish_reports

TIME = datetime(2027, 1, 14, 14, 30, tzinfo=UTC)
CHICAGO = ZoneInfo("America/Chicago")
CLEAN = (
    "student,submitted_at,due\nAñ,2027-01-14 08:30 -06:00,\n007,2027-01-15T00:00:00Z,2027-01-20 00:00 UTC\n"
)


@pytest.mark.parametrize(
    "text",
    [
        "2027-01-14T14:30:00Z",
        "2027-01-14 14:30:00.000 UTC",
        "2027-01-14 08:30:00 -0600",
        "2027-01-14 08:30 \N{MINUS SIGN}06:00",
        "2027-01-14 16:30 UTC+2",
        "2027/01/14 20:00 +05:30",
        "2027-01-14 15:30 Europe/Berlin",
        "2027-01-14 08:30:00 America/Chicago",
        "2027-01-14 11:30 am America/Argentina/Buenos_Aires",
        "1/14/2027 8:30\N{NARROW NO-BREAK SPACE}AM",
        "14.01.2027 08:30:00",
        "Thursday, 14 January 2027, 8:30 AM",
        "Jan 14, 2027 2:30 pm GMT",
    ],
)
def test_unambiguous_time_is_read(text):
    assert parse_time(text, CHICAGO) == TIME


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("01/02/2027 10:00 Z", "2027-01-02 or 2027-02-01"),
        ("14/01/27 10:00 Z", "four-digit year"),
        ("14/01/27 10:00:00.1234 +0100", "four-digit year"),
        ("2027-01-14", "time of day"),
        ("46401.60417", "time of day"),
        ("2027-01-14 10:00 CST", "zone"),
        ("2027-01-14 10:00 Mars/Olympus", "not a time zone"),
        ("2027-11-07 01:30", "clock change"),
        ("2027-03-14 02:30", "clock change"),
        ("2027-02-30 10:00 Z", "not a date"),
        ("January 2027 10:00 Z", "ambiguous"),
    ],
)
def test_ambiguous_time_is_rejected(text, message):
    with pytest.raises(ValueError, match=message):
        parse_time(text, CHICAGO)


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2040, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(
        ["%Y-%m-%d", "%d/%m/%Y", "%-m/%-d/%Y", "%d.%m.%y", "%y-%m-%d", "%d-%b-%y", "%d %B %Y", "%m/%d"]
    ),
    st.sampled_from([" %H:%M", "T%H:%M:%S", " %-I:%M %p", ", %I:%M:%S%p", " %H.%M"]),
    st.sampled_from(["%z", " %z", "%:z", " %:z", " UTC%:z", " (GMT%z)"]),
)
def test_formatted_time_is_read_back_or_rejected(local, quarter_hours, date_format, time_format, zone_format):
    time = local.replace(second=0, microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarter_hours)))
    try:
        parsed = parse_time(time.strftime(date_format + time_format + zone_format), CHICAGO)
    except ValueError:
        assert date_format != "%Y-%m-%d" or "." in time_format or "(" in zone_format
    else:
        assert parsed == time


def read_text(tmp_path, text, zone=None, encoding="utf-8"):
    (tmp_path / "times.csv").write_text(text, encoding=encoding)
    return read_times_file(tmp_path / "times.csv", zone)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", ";"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (
            "Times,,\n\n"
            + CLEAN.replace("student,submitted_at,due", "Student, Submitted At ,Due date")
            + ",,\n",
            "utf-8",
        ),
    ],
)
def test_file_saved_by_a_spreadsheet_is_read(tmp_path, text, encoding):
    assert read_text(tmp_path, text, encoding=encoding).rows == read_text(tmp_path, CLEAN).rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,submitted_at\ns1,2027-01-14 10:00\n", "'s1', is '2027-01-14 10:00'.*no zone.*--time-zone"),
        ("student,submitted_at,extension\ns1,,2027-01-14 10:00Z\n", "the column 'extension'"),
        ("student,due\n,2027-01-14 10:00Z\n", "no student"),
        ("name,time\ns1,2027-01-14 10:00Z\n", "no header row"),
    ],
)
def test_unusable_file_gets_a_message(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        read_text(tmp_path, text)


@pytest.fixture
def record(tmp_path):
    """Returns a function that records a times file, and returns the notices and each student's penalty."""
    identities = {
        "007": Identity(),
        "Team_5": Identity(
            members=[Member(name="Bo B", email="bo@example.edu"), Member(name="Cy", institution_id="73")]
        ),
        "Di D_9": Identity(members=[Member(name="Di D", platform_id="9")]),
        "timed": Identity(submitted_at=TIME + timedelta(hours=1)),
    }
    policy = LatePolicy(due=TIME, percent_per_day=10)
    reports = [
        make_report(s, [make_item("a", 10.0, 10.0)], identity=i, late_policy=policy)
        for s, i in identities.items()
    ]
    output_directory = publish_reports(tmp_path / "grades", reports)

    def record_text(text):
        notices = record_times(output_directory, read_text(tmp_path, text, UTC), {})
        return notices, {r.student: r.late_penalty for r in output_directory.read_reports() if r.late_penalty}

    return record_text


def test_rows_match_by_any_id_and_the_platforms_time_wins(record):
    rows = "".join(
        f"{label},2027-01-17 10:00\n" for label in ("7", "BO@example.edu", '"D, Di"', "timed", "x")
    )
    notices, penalties = record("student,submitted_at\n" + rows)
    assert penalties == {"007": 3, "Team_5": 3, "Di D_9": 3, "timed": 1}
    assert (notices[times_file.NO_SUBMISSION], notices[times_file.PLATFORM_TIME]) == (["x"], ["timed"])


def test_later_file_adds_and_removes_an_extension(record):
    record("student,submitted_at\n007,2027-01-17 10:00\n73,2027-01-17 10:00\n")
    notices, penalties = record(
        "student,due\n73,2027-01-16 12:00\nBo B,2027-01-15 12:00\ntimed,2027-01-15 12:00\n"
    )
    assert (penalties, notices[times_file.EARLIER_ROW]) == ({"007": 3, "Team_5": 1}, ["007"])
    assert record("student,submitted_at\n73,2027-01-18 10:00\n")[1] == {"007": 3, "Team_5": 2}
    assert record("student,due\ntimed,\n")[1] == {"007": 3, "Team_5": 2, "timed": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,submitted_at\n007,2027-01-17 10:00\n7,2027-01-18 10:00\n", "different times"),
        ("student,due\n007,2027-01-17 10:00\n007,2027-01-18 10:00\n", "different times"),
        ("student,due\nx,2027-01-17 10:00\n", "No row"),
    ],
)
def test_conflicting_or_unmatched_rows_are_rejected(record, text, message):
    with pytest.raises(UsageError, match=message):
        record(text)


def test_moodle_worksheet_is_a_times_file(record):
    worksheet = (
        "Identifier,Full name,Grade,Maximum Grade,Last modified (submission)\n"
        'Participant 9,Di D,,10.00,"Saturday, 16 January 2027, 1:05 PM"\nParticipant 10,Ed,,10.00,-\n'
    )
    assert record(worksheet)[1] == {"Di D_9": 2, "timed": 1}
