"""Made-up reports, for the tests of pages, decisions and the review app."""

from pathlib import Path

from autograder.model.report import Attachment, ItemResult, Report, StaffDetails, get_status
from autograder.results.output_directory import OutputDirectory
from autograder.results.publish import publish_class, publish_student

PDF = (Path(__file__).parents[1] / "fixtures" / "pdfs" / "q1.pdf").read_bytes()


def make_item(id="a", score=None, max_score=4.0, staff=None, **more):
    status = "needs_review" if score is None else get_status(score, max_score)
    fields = {"id": id, "title": f"Item {id}", "status": status, "score": score, "max_score": max_score}
    return ItemResult(**fields | more, staff=StaffDetails(**staff or {}))


def make_report(student="s001", items=None, fingerprint="first", **more):
    return Report(
        student=student, assignment="Homework", fingerprint=fingerprint, items=items or [make_item()], **more
    )


def add_attachment(output_directory, kind, name, content, suffix=".txt"):
    attachment = Attachment.for_content(kind, name, suffix, content)
    output_directory.write_blob(attachment.blob, content)
    return attachment


def publish_reports(root, reports):
    output_directory = OutputDirectory(root)
    publish_class(output_directory, [publish_student(output_directory, report) for report in reports])
    return output_directory


def make_pending_class(root, size, other_items=0):
    """Each student has a PDF of their own to be read for item `a`, and a program with its output."""
    output_directory, reports = OutputDirectory(root), []
    for number in range(1, size + 1):
        code = "".join(f"x{line} = {number} * {line}\n" for line in range(100)).encode()
        attachments = [
            add_attachment(output_directory, "document", "answer.pdf", PDF + b"%%%d\n" % number, ".pdf"),
            add_attachment(output_directory, "code", "main.py", code),
            add_attachment(output_directory, "output", "Output", b"error 0.25\n" * 30),
        ]
        items = [
            make_item("a", manual=True, staff={"source": "answer.pdf", "page": 1, "model_answer": "2/5"})
        ]
        for other in range(other_items):
            values = [number + k / 7 for k in range(8)]
            staff = {"source": "main.py", "line": 40 + other, "expected": values, "found": values}
            items.append(make_item(f"b{other}", 4.0, staff=staff))
        reports.append(make_report(f"s{number:03}", items, attachments=attachments))
    return reports
