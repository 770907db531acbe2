"""The `written:` blocks of the bundled rubrics, and the shapes of their answers, by item id."""

from autograder.rubric.document import YamlDocument
from autograder.written import WrittenAnswerSpec, find_answers
from tests.support.grading import ROOT

SPECS = {
    item["id"]: WrittenAnswerSpec.model_validate(item["written"])
    for rubric in ("rubric.yaml", "assignments/gp/rubric.yaml")
    for item in YamlDocument(ROOT / rubric).content["items"]
    if "written" in item
}
SHAPES = dict.fromkeys(SPECS, ()) | {"q2.eigenvalues": (3,), "q2.eigenvectors": (3, 3)}


def find_bundled_answers(sheet=None, **documents):
    """Return the bundled items' answers in `sheet` (text or bytes) and `documents` (by file name)."""
    content = sheet.encode() if isinstance(sheet, str) else sheet
    documents_by_name = {name: (f"{name}.pdf", document) for name, document in documents.items()}
    return find_answers(
        SPECS, SHAPES, documents_by_name, None if sheet is None else ("answers.yaml", content)
    )
