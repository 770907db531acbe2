"""Made-up graded classes and sheets, exported through the real command."""

import csv
import io

from click.testing import CliRunner

from autograder.cli import main
from autograder.model.report import Identity, Member
from tests.support.synthetic_reports import make_item, make_report, publish_reports

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),HW (8),Final Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Student, Añ",101,0071,an@example.edu,A,4.50,,45.00
"Student, Юля",102,0072,bo,A,EX,3.00,30.00
"Student, Cy",103,0073,cy,A,,9.00,90.00
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (grade),Feedback comments
Participant 101,Añ Student,an@example.edu,Submitted,,10.00,Yes,-,
Participant 102,Юля Student,bo@example.edu,Submitted,3.00,10.00,Yes,"Monday, 4 January 2027, 9:00 AM",
Participant 103,Cy Student,cy@example.edu,No submission,9.00,10.00,Yes,-,
"""


def make_graded_report(student, score=7.5, *members, late=None, **more):
    identity = Identity(members=[Member(**member) for member in members], late=late)
    return make_report(student, [make_item("a", score, 10.0, **more)], identity=identity)


def make_upload_report(name, platform_id, score=7.5, **more):
    return make_graded_report(
        f"{name}_{platform_id}", score, {"name": name, "platform_id": platform_id}, **more
    )


class Course:
    def __init__(self, root, *reports):
        self.root, self.out = root, root / "grades"
        self.output_directory = publish_reports(self.out, reports)

    def run(self, *arguments, status=0):
        result = CliRunner().invoke(
            main, [*map(str, arguments), "--out", str(self.out)], catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        self.output = result.output
        return self.output

    def export(self, platform, sheet, *options, status=0):
        """The bytes written, if any."""
        given, written = self.root / "sheet.csv", self.out / "exports" / f"{platform}.csv"
        content = sheet if isinstance(sheet, bytes) else sheet.encode()
        given.write_bytes(content)
        written.unlink(missing_ok=True)
        self.run("export", platform, given, *options, status=status)
        assert given.read_bytes() == content
        return written.read_bytes() if written.exists() else None

    def export_canvas(self, sheet=CANVAS, *options):
        rows = parse_csv(self.export("canvas", sheet, *options))
        return {row["ID"]: row["HW (8)"] for row in rows if row["ID"]}

    def export_moodle(self, sheet=MOODLE, *options, column="Grade"):
        rows = parse_csv(self.export("moodle", sheet, *options))
        return {row["Identifier"].split()[-1]: row[column] for row in rows}


def parse_csv(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
