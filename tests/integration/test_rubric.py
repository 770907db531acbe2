import json

import pytest

from autograder.model.errors import UsageError
from autograder.rubric.load import load_assignment
from autograder.rubric.secret import get_secret_path
from tests.support.doc_examples import read_doc_examples, write_assignment
from tests.support.grading import (
    SOLUTION,
    Grader,
    apply_replacements,
    copy_assignment,
    run_grade,
    write_files,
)


@pytest.fixture
def changed(rubric, tmp_path):
    def edit_rubric(*replacements):
        copy = copy_assignment(rubric, tmp_path)
        copy.write_text(apply_replacements(rubric.read_text(), *replacements))
        return copy

    return edit_rubric


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("points: 8", "ponts: 8", "unknown key `ponts`. Did you mean `points`?"),
        ("points: 8", "points: -8", "`points`: Input should be greater than or equal to 0"),
        ("points: 8", "points: 0,5", "found `0,5`"),
        ("kind: runs", "kind: run", "Did you mean `runs`?"),
        ("compare: values", "compar: values", "Did you mean `compare`?"),
        ("times: X", "time: X", "Did you mean `times`?"),
        ("function: judge_plots", "function: judge_plost", "Did you mean `judge_plots`?"),
        ("descending-order: 0.75", "descending: 0.75", "Did you mean `descending-order`?"),
        ("  degrees:", "  degres:", "Did you mean `degrees`?"),
        ("    noise_level: 0.02", "    noise_levle: 0.02", "Did you mean `noise_level`?"),
        ("  shuffled: The", "  shufled: The", "Did you mean `shuffled`?"),
        ("[[5, 2], [2, 4]]", "[[5, 2], [3, 4]]", "must be symmetric"),
        ("[0.1, 1, 10]", "[0,1, 1, 10]", "could be one number or two"),
        ("  modes: 2", "  joint_covariance: 2", "is given twice"),
        ("- id: q1.mmse", "- id: q1.weight # again", "is used twice"),
        ("  modes: 2", "\tmodes: 2", "not valid YAML"),
    ],
)
def test_an_error_is_named_with_its_line(changed, old, new, message):
    path = changed((old, new))
    text = path.read_text()
    line = text[: text.index(new)].count("\n") + 1
    with pytest.raises(UsageError) as error:
        load_assignment(path)
    assert f"line {line}:" in str(error.value)
    assert message in str(error.value)


def test_a_bad_rubric_stops_the_command_before_anything_runs(changed, tmp_path):
    result = run_grade(
        tmp_path, "--rubric", changed(("title:", "titel:")), "--out", tmp_path / "out", status=2
    )
    assert "Did you mean `title`?" in result.stderr
    assert not (tmp_path / "out").exists()


def test_aliases_cannot_blow_up(tmp_path):
    levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 12)]
    (tmp_path / "rubric.yaml").write_text("\n".join(["a0: &a0 1", *levels]))
    with pytest.raises(UsageError, match="200,000 values"):
        load_assignment(tmp_path / "rubric.yaml")


def test_the_answer_key_follows_the_parameters(changed):
    # The key simulates each model under each reading, so few of them are kept.
    fewer_models = [("[3, 5, 7, 9]", "[2]"), ("[0.1, 1, 10]", "[0.1, 1]"), ("  random-draws:", "  #")]
    path = changed(("[[5, 2], [2, 4]]", "[[2, 0, 1], [0, 4, 2], [1, 2, 3]]"), *fewer_models)
    key = json.loads(run_grade("answers", "--json", "--rubric", path).stdout)
    assert key["items"]["q1.weight"]["answer"] == [0.5, 0.5]
    assert key["items"]["q1.mmse"]["answer"] == 1.5
    assert sum(item["points"] for item in key["items"].values()) == 100
    assert "6.714479" in run_grade("answers", "--rubric", path).stdout


def test_other_degrees_need_no_python(changed):
    with Grader(changed(("[3, 5, 7, 9]", "[2, 6]"))) as grader:
        assert (
            grader.items(apply_replacements(SOLUTION, ("[3, 5, 7, 9]", "[2, 6]")))["q3.mse"].status
            == "passed"
        )
        assert (
            grader.items(apply_replacements(SOLUTION, ("[3, 5, 7, 9]", "[2, 9]")))["q3.fit"].status
            == "partial"
        )


def test_a_removed_reading_is_no_longer_valid(changed):
    with Grader(changed(("  noise-variance:", "  #"))) as grader:
        assert grader.items(SOLUTION)["q3.data"].mistake == "wrong-noise"


def test_zero_means_zero(changed):
    path = changed(("descending-order: 0.75", "descending-order: 0"), ("noise_level: 0.02", "noise_level: 0"))
    with Grader(path) as grader:
        items = grader.items(
            apply_replacements(SOLUTION, ("best[0])", "best[0][::-1])"), ("np.sqrt(0.1)", "0.316"))
        )
    assert (items["q3.coeff"].mistake, items["q3.coeff"].score) == ("descending-order", 0)
    assert items["q3.data"].mistake == "wrong-noise"


def test_the_answer_key_shows_an_overview_of_plain_figures(tmp_path):
    assert (
        "peak: 12.3" in run_grade("answers", cwd=write_files(tmp_path, read_doc_examples("rubric.md"))).stdout
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title: T,", "title: T, answered_in: either,", "needs a `written` block"),
        ("items:", "data: [train/x.csv, test/X.csv]\nitems:", "no two files can share one"),
    ],
)
def test_a_key_that_would_be_ignored_is_refused(tmp_path, old, new, message):
    rubric = write_assignment(tmp_path, {"runs": "{kind: runs}"}, {})
    rubric.write_text(apply_replacements(rubric.read_text(), (old, new)))
    with pytest.raises(UsageError, match=message):
        load_assignment(rubric)


def test_an_empty_secret_or_an_endless_timeout_is_refused(tmp_path):
    rubric = write_assignment(tmp_path, {"runs": "{kind: runs}"}, {})
    with pytest.raises(UsageError, match="--timeout"):
        load_assignment(rubric, timeout=float("inf"))
    get_secret_path(rubric).write_text("\n")
    with pytest.raises(UsageError, match="is empty"):
        load_assignment(rubric).prepare_hidden_inputs()


def test_a_large_file_that_the_rubric_names_is_judged(tmp_path):
    key = "import numpy as np\ndef ramp(inputs): return np.arange(50_000) / 7"
    rubric = write_assignment(
        tmp_path, {"ramp": "{kind: file, file: out, answer: ramp, hidden_runs: false}"}, {"key.py": key}
    )
    rubric.write_text(
        apply_replacements(rubric.read_text(), ("files:", "files:\n  out: {path: out.txt, role: output}"))
    )
    with Grader(rubric) as grader:
        items = grader.items({"work.py": "import numpy as np\nnp.savetxt('out.txt', np.arange(50_000) / 7)"})
    assert items["ramp"].status == "passed"
