import csv
import io
from datetime import datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.model.report import Identity, Member
from autograder.reports.grades_csv import format_grades_csv
from autograder.reports.summary import Summary
from tests.support.synthetic_reports import make_item, make_report

texts = st.text("=+-@\t\r\n \"',;a1\u00a0é", max_size=8)


def test_a_row_has_the_identity_the_totals_and_each_item():
    time = datetime.fromisoformat("2027-01-04T09:30:00-08:00")
    identity = Identity(members=[Member(name="Añ"), Member(name="Bo")], late=True, submitted_at=time)
    content = format_grades_csv(
        [Summary.from_report(make_report("s1", [make_item("a", 2.5), make_item("b")], identity=identity))]
    )
    assert content.decode().splitlines() == [
        "\ufeffstudent,names,late,submitted_at,score,max_score,pending,a,b",
        's1,"Añ, Bo",yes,2027-01-04T17:30:00+00:00,2.5,8,4,2.5,',
    ]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(texts, texts, texts)
def test_no_cell_is_a_formula_whichever_delimiter_the_spreadsheet_assumes(student, name, item_id):
    report = make_report(student, [make_item(item_id, 1.0)], identity=Identity(members=[Member(name=name)]))
    text = format_grades_csv([Summary.from_report(report)]).decode("utf-8-sig")
    assert [len(row) for row in csv.reader(io.StringIO(text, newline=""))] == [8, 8]
    for delimiter in ",;\t":
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
