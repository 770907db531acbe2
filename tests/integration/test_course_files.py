"""Data files and rubrics, as spreadsheets and Windows editors save them."""

import pytest

from autograder.model.errors import UsageError
from autograder.rubric.data import normalize_data, normalize_replacement, parse_data, serialize_data
from autograder.rubric.document import YamlDocument
from autograder.written import find_answers
from tests.support.grading import ROOT, copy_assignment, read_reports, run_grade, write_files
from tests.support.written_answers import SHAPES, SPECS

ORIGINAL = b"1.5,2\n3,4\n"


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf1.5,2\r\n3,4\r\n",
        b"sep=;\n1,5;2\n;\n3;4\n",
        b'"1,5","2"\n"3","4"',
        b"1.5,2,,\n\n3,4,,\n,,,\n",
        "1.5\t2\r\n3\t4\r\n".encode("utf-16"),
        "Messwerte für Übung 2,\n\n1.5,2\n3,4\n".encode("cp1252"),
    ],
)
def test_replacement_data_reaches_programs_as_the_clean_file(saved):
    assert normalize_replacement("data.csv", saved, ORIGINAL) == ORIGINAL


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"x,y\n" + ORIGINAL, "a header line"),
        (b"1.5,\n3,\n", "an empty column"),
        (b"1.5,2\n3,#DIV/0!\n", "line 2"),
        (ORIGINAL + b"Total,6\n", "line 3"),
    ],
)
def test_replacement_data_that_programs_would_misread_is_refused(saved, cause):
    with pytest.raises(UsageError, match=cause):
        normalize_replacement("data.csv", saved, ORIGINAL)


def test_a_title_in_the_rubrics_own_data_is_refused_because_programs_may_skip_it():
    with pytest.raises(UsageError, match="is a title"):
        normalize_data("data.csv", b"Readings\n" + ORIGINAL)


def test_a_program_loads_data_that_a_spreadsheet_saved(tmp_path):
    minimal = ROOT / "assignments/minimal"
    rubric = copy_assignment(minimal / "rubric.yaml", tmp_path / "course")
    rubric.write_bytes(rubric.read_text().replace("\n", "\r\n").encode("utf-16"))
    saved = "\r\n1,25\r\n-3,05\r\n7,125\r\n0,75\r\n"
    data = write_files(tmp_path / "data", {"signal.csv": saved.encode("utf-8-sig")})
    run_grade(minimal / "solution", "--rubric", rubric, "--data", data, "--out", tmp_path / "out")
    (report,) = read_reports(tmp_path / "out").values()
    assert report["score"] == report["max_score"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_yaml_from_an_editor_or_a_web_page(tmp_path, encoding):
    write_files(tmp_path, {"a.yaml": "title:\xa0Übung\r\n\r\nsizes: [1,2]\r\n".encode(encoding)})
    assert YamlDocument(tmp_path / "a.yaml").content == {"title": "Übung", "sizes": [1, 2]}


@pytest.mark.parametrize("value", ["0,5", "1.000,5", "010", "1:30", "{b: 1,5}", "[1,5e-3, 2]"])
def test_a_number_that_yaml_would_misread_is_refused(tmp_path, value):
    write_files(tmp_path, {"a.yaml": f"title: '0,5'\na: {value}"})
    with pytest.raises(UsageError, match=r"line 2.*decimal point"):
        YamlDocument(tmp_path / "a.yaml")


def find_typed_answers(sheet):
    return find_answers(SPECS, SHAPES, {}, ("answers.yaml", sheet.encode()))


@pytest.mark.parametrize("title", ["My answers\n\n", "Lösungen, Homework 3\r\n"])
def test_a_title_above_typed_answers(title):
    answer = find_typed_answers(title + "q1.weight: 0.4")["q1.weight"]
    assert answer.is_certain and answer.values == pytest.approx(0.4)


@pytest.mark.parametrize(
    "values", ["[6,85; 3,71; 1,44]", "6,85; 3,71; 1,44", "[6,85, 3,71, 1,44]", "6,85; 3"]
)
def test_a_typed_list_with_decimal_commas_is_never_misread(values):
    answer = find_typed_answers(f"q2.eigenvalues: {values}")["q2.eigenvalues"]
    assert not answer.is_certain or list(answer.values) == [6.85, 3.71, 1.44]


@pytest.mark.parametrize(
    "saved", [b"x,kind\n1.5,cat\n2,ant\n", b"\xef\xbb\xbfx;kind\r\n1,5;cat\r\n;\r\n2;ant\r\n"]
)
def test_a_data_file_may_have_text_columns(saved):
    content = normalize_data("data.csv", saved)
    assert content == b"x,kind\n1.5,cat\n2,ant\n"
    assert parse_data("data.csv", content).tolist() == [[1.5, "cat"], [2, "ant"]]
    assert serialize_data("data.csv", [[0.25, "a, b"]], content) == b'x,kind\n0.25,"a, b"\n'
