"""The sample class gets the verdicts that the README shows."""

from autograder.guest.octave.installation import find_octave
from tests.support.grading import ROOT, read_reports, run_grade

LOST = {
    "s004": {"files": "partial"},
    "s005": {"q1.mmse": "x-and-y-swapped", "q3.mse": "rmse", "q3.ridge": "rmse"},
    "s006": {"q3.data": "wrong-signal"},
    "s007": {"q2.eigenvectors": "failed", "q3.coeff": "best-by-training-mse"},
    "s008": {"q3.fit": "fit-on-all-points"},
    "s009": {"files": "partial", "q3.coeff": "descending-order"},
}


def test_the_sample_class(rubric, tmp_path):
    stdout = run_grade(ROOT / "submissions", "--rubric", rubric, "--out", tmp_path, "--jobs", 1).stdout
    reports = read_reports(tmp_path)
    lost = {
        student: {
            i["id"]: i["mistake"] or i["status"]
            for i in report["items"]
            if i["status"] != "passed" and not i["manual"]
        }
        for student, report in reports.items()
    }
    assert {student: lost[student] for student in sorted(lost)[:9] if lost[student]} == LOST
    assert (lost["s010"]["q1.weight"], lost["s010"]["q3.ridge"]) == ("needs_review", "failed")
    assert lost["s011"]["q3.coeff"] == "pasted"
    assert lost["s012"].get("q3.fit") == (None if find_octave() else "needs_review")
    assert {report["max_score"] for report in reports.values()} == {100}
    assert len((tmp_path / "grades.csv").read_text().splitlines()) == 13
    assert "descending-order" in stdout


def test_the_labelled_samples(rubric):
    result = run_grade("verify", "--rubric", rubric, "--seeds", 3, "--mutants", 0, "--jobs", 1)
    assert "(66 in all)" in result.stdout
