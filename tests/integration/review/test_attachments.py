import contextlib
import json
import re

from autograder.grading.attachments import MAX_FILES, MAX_TEXT_BYTES
from autograder.results.gradebook import Gradebook
from autograder.review.app import create_app
from autograder.review.renderer import SandboxRenderer
from autograder.review.work import choose_tab, list_tabs
from tests.support.synthetic_reports import publish_reports


def test_every_submitted_file_is_attached_whole(grader):
    cells = [{"cell_type": "markdown", "source": "The weight is $2/5$."}]
    files = {
        "q3/regression.py": b"# The answer is in this comment.\n" * (MAX_TEXT_BYTES // 20),
        "answers.md": "Größe".encode("utf-16"),
        "written.json": json.dumps({"cells": cells}).encode(),
        "page.html": b"<script></script>",
        **{f"data/{number}.npy": b"\0%d" % number for number in range(MAX_FILES)},
    }
    graded = grader.graded(files)
    tabs = list_tabs(graded.report)
    originals = {tab.name: tab.original.blob for tab in tabs if tab.is_file}
    assert {name: graded.blobs[blob] for name, blob in originals.items()} == files
    suffixes = [originals[name].partition(".")[2] for name in ("answers.md", "written.json", "page.html")]
    assert suffixes == ["txt", "ipynb", "txt"]
    item = next(item for item in graded.report.items if item.id == "q1.proof")
    assert tabs[choose_tab(tabs, item, graded.report)].name == "answers.md"


def test_stored_figure_is_drawn_when_the_app_shows_it(grader, tmp_path):
    graded = grader.graded(
        {"q3/regression.py": b"import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"}
    )
    output_directory = publish_reports(tmp_path, [graded.report])
    for name, content in graded.blobs.items():
        output_directory.write_blob(name, content)
    index = [tab.name for tab in list_tabs(graded.report)].index("Figures")
    with contextlib.closing(SandboxRenderer(output_directory)) as renderer:
        client = create_app(Gradebook(output_directory), renderer, "key", "ta1").test_client()
        query = {"item": "q3.plots", "student": graded.report.student, "tab": index}
        [path] = re.findall('src="(figures/[^"]+)"', client.get("/key/work", query_string=query).text)
        with client.get(f"/key/{path}") as image:
            assert image.data[1:4] == b"PNG"
        assert client.get("/key/figures/absent.figure.png").status_code == 404
