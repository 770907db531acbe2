import csv
import io
import re

import pytest

from tests.support.gradebooks import CANVAS, MOODLE, Course, make_graded_report, make_upload_report, parse_csv
from tests.support.grading import apply_replacements

SHEETS = {"canvas": CANVAS, "moodle": MOODLE}
either_platform = pytest.mark.parametrize("platform", SHEETS)


@pytest.fixture
def course(tmp_path):
    return Course(
        tmp_path, make_upload_report("Añ Student", "101"), make_upload_report("Юля Student", "102", 10.0)
    )


def rewrite_csv(text, decimal=".", **dialect):
    buffer = io.StringIO()
    for row in csv.reader(text.splitlines()):
        csv.writer(buffer, **dialect).writerow(re.sub(r"^(\d+)\.", rf"\1{decimal}", cell) for cell in row)
    return buffer.getvalue()


def test_canvas_changes_the_grades_and_nothing_else(course):
    expected = apply_replacements(CANVAS, ("4.50,,", "4.50,7.50,"), ("EX,3.00", "EX,10.00")).rpartition(
        '"Student, Cy'
    )[0]
    assert course.export("canvas", CANVAS).decode() == expected
    assert "Student, Юля (102): 3.00 -> 10.00" in course.output
    assert "no submission: 1\n  Student, Cy (103)" in course.output


@either_platform
@pytest.mark.parametrize(
    ("dialect", "encoding"),
    [
        ({}, "utf-8-sig"),
        ({"delimiter": ";", "decimal": ","}, "utf-8-sig"),
        ({"delimiter": ";"}, "utf-8"),
        ({"decimal": ","}, "utf-8"),
        ({"delimiter": "\t", "lineterminator": "\r"}, "utf-8"),
        ({"quoting": csv.QUOTE_ALL}, "utf-8"),
    ],
)
def test_the_dialect_is_kept(course, platform, dialect, encoding):
    plain = course.export(platform, SHEETS[platform]).decode()
    written = course.export(platform, rewrite_csv(SHEETS[platform], **dialect).encode(encoding))
    assert written == rewrite_csv(plain, **dialect).encode(encoding)


@either_platform
@pytest.mark.parametrize(
    "save",
    [
        lambda text: f"Grades, spring 2027,,\n\n{text}\n,,,,\n".encode(),
        lambda text: f"sep=,\n{text}".replace("\n", "\n\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
    ],
)
def test_titles_and_empty_rows_change_nothing(course, platform, save):
    assert course.export(platform, save(SHEETS[platform])) == course.export(platform, SHEETS[platform])


@either_platform
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: "", "no header row"),
        (lambda text: "PK\3\4" + text, "workbook"),
        (lambda text: text.replace("103,", '103,"'), "stray quotation mark"),
        (lambda text: text.replace("9.00", "9,00,1"), "cells, but the header has"),
        (lambda text: text.replace("10.00", "20.00"), "maximum is 20"),
        (lambda text: text.replace("10.00", "").replace("Full name", "Name"), "maximum"),
        (lambda text: text.replace("101", "201").replace("102", "202"), "No submission matches"),
    ],
)
def test_a_sheet_that_cannot_be_filled_is_refused_with_the_cause(course, platform, change, cause):
    assert course.export(platform, change(SHEETS[platform]), status=2) is None
    assert cause in course.output


@either_platform
def test_another_maximum_is_scaled_or_ignored_on_request(course, platform):
    sheet, export = SHEETS[platform].replace("10.00", "8.00"), getattr(course, f"export_{platform}")
    assert export(sheet, "--maximum", "scale") == {"101": "6.00", "102": "8.00"}
    above = {"102": "10.00"} if platform == "canvas" else {}
    assert export(sheet, "--maximum", "ignore") == {"101": "7.50", **above}


def test_the_column_is_never_guessed(course):
    sheet = CANVAS.replace("HW (8)", "Regression (8)")
    assert course.export("canvas", sheet, status=2) is None
    assert "'Quiz (7)', 'Regression (8)'" in course.output
    for name in ("8", "regression", "Regression (8)"):
        assert parse_csv(course.export("canvas", sheet, "--column", name))[2]["Regression (8)"] == "7.50"


def test_excused_and_locked_grades_stay(course):
    assert course.export_canvas(CANVAS.replace("EX,3.00", "EX,EX")) == {"101": "7.50"}
    assert course.export_moodle(MOODLE.replace("3.00,10.00,Yes", "3.00,10.00,No")) == {"101": "7.50"}
    assert "locked" in course.output


def test_a_translated_worksheet(course):
    sheet = (
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung);Kommentar\n"
        "Teilnehmer/in101;Añ Student;Abgegeben;;10,00;-;\n"
    )
    written = course.export("moodle", sheet.encode("cp1252"), "--comments", "Kommentar").decode()
    assert written.startswith(sheet.replace(";;10,00;-;\n", ";7,50;10,00;-;Score 7.5 / 10."))
    assert course.export("moodle", sheet).decode() == written
    course.export("moodle", sheet.replace(";Kommentar", "").replace(";-;", ";-"))
    assert "Comments were not exported" in course.output


def test_input_sheet_is_never_overwritten(course, tmp_path):
    course.export("canvas", CANVAS, "--to", tmp_path / "grades" / ".." / "sheet.csv", status=2)
    assert "never changed" in course.output


def test_reports_of_two_rubrics_are_refused(tmp_path):
    course = Course(
        tmp_path,
        make_graded_report("bo"),
        make_graded_report("cy").model_copy(update={"assignment": "Another"}),
    )
    assert course.export("canvas", CANVAS, status=2) is None
    assert "different rubrics" in course.output


def test_moodle_export_lists_scores_of_zero(tmp_path):
    course = Course(tmp_path, make_graded_report("bo", 0.0), make_graded_report("cy"))
    assert course.export_moodle() == {"102": "0.00", "103": "7.50"}
    assert "enter 0 by hand for: 1\n  Юля Student (102)" in course.output


def test_student_row_is_not_taken_for_a_translated_header(course):
    sheet = "ID,Name,Note,Maximum\n,,points,points\nTN 100,Cy Student,1,10\nTN 101,Añ Student,1,10\n"
    assert course.export("moodle", sheet, status=2) is None
