import csv
import json
import multiprocessing
import subprocess
import sys

from autograder.results.gradebook import Gradebook
from autograder.results.output_directory import OutputDirectory
from tests.support.synthetic_reports import make_item, make_report, publish_reports


def decide_item(output_directory, student="s001", item_id="a", score=3.0, comment="Nearly."):
    Gradebook(output_directory).decide_item(item_id, {student: None}, score, comment, "ta1")


def read_csv_scores(output_directory):
    with (output_directory.root / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(file)}


MANY_ITEMS = [make_item(f"i{number}") for number in range(20)]


def _decide_every_other(root, start):
    for item in MANY_ITEMS[start::2]:
        decide_item(OutputDirectory(root), item_id=item.id, score=1.0)


def _regrade_repeatedly(root):
    for number in range(20):
        publish_reports(root, [make_report(items=MANY_ITEMS, notes=[str(number)])])


def test_two_tas_and_a_grader_at_once_lose_nothing(tmp_path):
    output_directory = publish_reports(tmp_path, [make_report(items=MANY_ITEMS)])
    jobs = [
        (_decide_every_other, (tmp_path, 0)),
        (_decide_every_other, (tmp_path, 1)),
        (_regrade_repeatedly, (tmp_path,)),
    ]
    processes = [multiprocessing.get_context("fork").Process(target=job, args=args) for job, args in jobs]
    for process in processes:
        process.start()
    for process in processes:
        process.join(60)
    assert [process.exitcode for process in processes] == [0, 0, 0]
    stored = json.loads(output_directory.get_report_path("s001").read_text())
    assert (stored["score"], stored["notes"], read_csv_scores(output_directory)) == (20, ["19"], {"s001": 20})


def test_publishing_does_not_load_the_web_framework():
    code = "import sys, autograder.results.publish; print('flask' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
