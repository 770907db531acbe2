from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.intake import names
from autograder.intake.entry import EntryPart, SubmissionEntry, assign_unique_ids
from autograder.platforms import canvas, moodle
from autograder.platforms.uploads import Upload

quick = settings(derandomize=True, database=None, deadline=None, max_examples=50)
ids = st.integers(100, 10**9).map(str)
canvas_names = st.from_regex(r"[a-zñюля李\u0307शर्मาดี]{1,9}(_[a-z]{1,3})?(_?[0-9]{1,2})?", fullmatch=True)
file_names = st.from_regex(
    r"([0-9]{1,5}_){0,2}[A-Za-zé (_-]{1,9}(_LATE_1_2_x)?\.(py|tar\.gz)", fullmatch=True
)


@quick
@given(canvas_names, st.booleans(), ids, ids, file_names)
def test_canvas_names_are_parsed(name, late, user, attachment, file):
    upload = canvas.parse_upload_name(f"{name}{'_LATE' * late}_{user}_{attachment}_{file}")
    assert upload == Upload(name, user, file, late, attachment)


@quick
@given(st.from_regex(r"[A-Za-z0-9]{5}", fullmatch=True), st.booleans(), ids, file_names)
def test_anonymous_canvas_names_are_parsed(user, late, attachment, file):
    assert canvas.parse_upload_name(f"{'LATE_' * late}anon_{user}_{attachment}_{file}") == Upload(
        "anon", user, file, late, attachment
    )


@quick
@given(st.text("Aañ李 .'-7", min_size=1), ids, file_names)
def test_moodle_names_are_parsed(name, participant, file):
    directory = f"{name}_{participant}_assignsubmission_file"
    assert (
        moodle.parse_upload_name(directory)
        == moodle.parse_upload_name(f"{directory}_")
        == Upload(name, participant, "file")
    )
    assert moodle.parse_upload_name(f"{directory}_{file}") == Upload(name, participant, file)


@quick
@given(st.text() | st.text("_01aLTE.²٣/"))
def test_parsers_accept_arbitrary_names(name):
    for upload in filter(None, (canvas.parse_upload_name(name), moodle.parse_upload_name(name))):
        assert upload.platform_id in name
    assert (names.get_stem(name) + names.get_suffix(name)).lower() == names.get_basename(name).lower()
    assert all(names.split_words(names.get_original_stem(name)))


@quick
@given(st.sampled_from([" (1)", "(12)", " - Copy", " copy 2", "-3", "-0a1b2c3d-0000-4000-8000-0123456789ab"]))
def test_duplicate_marker_is_stripped(mark):
    assert names.get_original_stem(f"q3/Fit{mark}.py") == "fit"


@quick
@given(st.sets(st.text("aA./\\\n é", max_size=3) | st.text(min_size=100, max_size=200), max_size=8))
def test_ids_are_distinct_and_safe_as_file_names(given_names):
    entries = assign_unique_ids([SubmissionEntry(name, (EntryPart((name,), name),)) for name in given_names])
    assert len({entry.student.casefold() for entry in entries}) == len(given_names)
    for student in (entry.student for entry in entries):
        assert student.isprintable() and "/" not in student and student[0] != "."
        assert len(student.encode()) < 200
