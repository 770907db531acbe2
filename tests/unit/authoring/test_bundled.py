import pytest

from autograder.authoring.bundled import copy_bundled, list_bundled_names
from autograder.model.errors import UsageError
from autograder.rubric.contents import collect_assignment_files, read_directory_files
from autograder.rubric.load import load_assignment
from tests.support.grading import apply_replacements, write_files


@pytest.mark.parametrize("name", list_bundled_names())
def test_copy_contains_every_file_that_the_rubric_references(name, tmp_path):
    copy_bundled(name, tmp_path)
    assignment = load_assignment(tmp_path / "rubric.yaml")
    assert collect_assignment_files(assignment).items() <= read_directory_files(tmp_path).items()
    for path in ["submissions", *filter(None, assignment.rubric.verify.model_dump().values())]:
        assert (tmp_path / path).exists()
    assert not (tmp_path / ".numgrade").exists()


def test_collected_files_include_replaced_data_and_exclude_the_secret(tmp_path):
    copy_bundled("minimal", tmp_path)
    data = write_files(tmp_path / "real", {"Signal.csv": "1\n2\n4\n"})
    assignment = load_assignment(tmp_path / "rubric.yaml", data)
    assignment.prepare_hidden_inputs()
    files = collect_assignment_files(assignment)
    assert files.pop("data/signal.csv") == b"1\n2\n4\n"
    assert files.pop(".numgrade/private-data") == b""
    assert set(files) == {"rubric.yaml", "key.py", "starter/homework.py", "test_standardise.py"}


@pytest.mark.parametrize("path", ["../inner/key.py", "{directory}/key.py"])
def test_collecting_rejects_a_path_outside_the_rubric_directory(tmp_path, path):
    rubric = tmp_path / "inner/rubric.yaml"
    copy_bundled("minimal", rubric.parent)
    named = path.format(directory=rubric.parent)
    rubric.write_text(apply_replacements(rubric.read_text(), ("reference: key.py", f"reference: {named}")))
    with pytest.raises(UsageError, match="leaves the rubric's directory"):
        collect_assignment_files(load_assignment(rubric))


def test_a_missing_starter_is_refused_on_loading(tmp_path):
    copy_bundled("minimal", tmp_path)
    (tmp_path / "starter").rename(tmp_path / "skeleton")
    with pytest.raises(UsageError, match="line 4: the starter directory starter is missing"):
        load_assignment(tmp_path / "rubric.yaml")
