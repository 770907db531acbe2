import pytest
import yaml

from tests.support.doc_examples import read_doc_examples
from tests.support.grading import ROOT, run_grade, write_files


def test_the_published_schema_is_current():
    published = (ROOT / "docs/rubric.schema.json").read_text()
    assert published == run_grade("schema").stdout, "Run: grade schema > docs/rubric.schema.json"


def list_example_assignments():
    """Yield the files of each page's current assignment, and of its released one if that differs."""
    for page in (
        "rubric",
        "checks",
        "testing-code",
        "steps",
        "plots",
        "proportions",
        "model-solution",
        "tutorial",
    ):
        current_files = read_doc_examples(f"{page}.md")
        if page != "tutorial":  # test_tutorial.py verifies the current one.
            yield pytest.param(current_files, id=f"current-{page}")
        released_path = ROOT / f"tests/fixtures/released/docs/{page}.yaml"
        if (
            released_path.exists()
            and (released_files := yaml.safe_load(released_path.read_bytes())) != current_files
        ):
            yield pytest.param(released_files, id=f"released-{page}")


@pytest.mark.parametrize("files", list(list_example_assignments()))
def test_documented_assignment_verifies(files, tmp_path):
    result = run_grade("verify", "--seeds", 2, "--mutants", 0, "--jobs", 1, cwd=write_files(tmp_path, files))
    assert {line.split()[0] for line in result.stdout.splitlines()} == {"ok"}
