"""Programs that break other graders."""

import json
import textwrap

import pytest

from tests.assignments.regression.programs import (
    BEFORE_PART_B,
    CODE_ITEMS,
    MATHEMATICS,
    PART_A_ITEMS,
    PART_B,
    not_passed,
)
from tests.support.grading import (
    SOLUTION,
    Grader,
    apply_replacements,
    make_notebook,
    read_reports,
    run_grade,
    write_files,
)

PART_B_LINE = BEFORE_PART_B.count("\n") + 1
SAVE = 'np.savetxt("coeff.txt", best[0])'


@pytest.fixture(scope="module")
def short_timeout_grader(rubric):
    with Grader(rubric, timeout=1) as grader:
        yield grader


def test_one_endless_loop_leaves_the_others_graded(rubric, tmp_path):
    programs = {"a": SOLUTION, "b": "while True:\n    pass\n", "c": SOLUTION}
    write_files(tmp_path / "class", {f"{name}/q3/regression.py": text for name, text in programs.items()})
    run_grade(tmp_path / "class", "--rubric", rubric, "--out", tmp_path / "out", "--timeout", 2)
    items = {
        name: {i["id"]: i for i in report["items"]} for name, report in read_reports(tmp_path / "out").items()
    }
    assert "Time limit" in items["b"]["q3.runs"]["feedback"]
    assert {items["b"][id]["status"] for id in CODE_ITEMS} == {"failed"}
    assert {items[name][id]["status"] for name in "ac" for id in CODE_ITEMS} == {"passed"}


@pytest.mark.parametrize(
    ("statement", "cause"), [("while True: pass", "Time limit"), ("1 / 0", "ZeroDivisionError")]
)
def test_part_a_keeps_its_credit_when_part_b_stops(short_timeout_grader, statement, cause):
    items = short_timeout_grader.items(f"{BEFORE_PART_B}{statement}\n{PART_B}")
    assert not_passed(items, PART_A_ITEMS) == {}
    for id in ("q3.runs", "q3.ridge", "q3.coeff"):
        assert items[id].status == "failed"
        assert f"q3/regression.py, line {PART_B_LINE}: {cause}" in items[id].feedback


def test_a_list_that_grows_without_end(grader):
    # It ends by itself at 3 GB, should the limit fail.
    items = grader.items("rows = []\nfor _ in range(3000):\n    rows.append(bytearray(b'x') * 2**20)\n")
    assert "Memory limit" in items["q3.runs"].feedback
    assert {items[id].score for id in CODE_ITEMS} == {0}


def test_printing_without_end(grader):
    graded = grader.graded("for _ in range(10**6):\n    print('0.123456 ' * 10)\n")
    assert "Output limit" in graded.report.model_dump_json()
    assert len(graded.report.model_dump_json()) + sum(map(len, graded.blobs.values())) < 60_000


def test_exit_half_way(grader):
    items = grader.items(f"{BEFORE_PART_B}import os\nos._exit(0)\n{PART_B}")
    assert not_passed(items, PART_A_ITEMS) == {}
    assert items["q3.ridge"].status == items["q3.coeff"].status == "failed"


def test_a_syntax_error_is_reported_with_its_line(grader):
    items = grader.items({"q3/regression.py": "x = 1\ndef broken(:\n", "answers.yaml": "q1.weight: 2/5"})
    assert "q3/regression.py, line 2: SyntaxError" in items["q3.runs"].feedback
    assert items["q1.weight"].status == "passed"


def test_a_pause_costs_nothing(grader):
    assert not_passed(grader.items(f"input('Press Enter ')\n{SOLUTION}")) == {}


CORRECT = {
    "warns": f"import sys, warnings\nwarnings.warn('careful')\nprint('note', file=sys.stderr)\n{SOLUTION}",
    "reuses variables": f"{SOLUTION}\nt = y = f = plain = ridge = best = 0\n",
    "shows figures": apply_replacements(
        SOLUTION,
        ('plt.savefig("fits.png")', "plt.show()"),
        ('plt.savefig(f"mse_by_{name}.png")', "plt.show()"),
    ),
    "closes figures": apply_replacements(
        SOLUTION,
        ('plt.savefig("fits.png")', "plt.close()"),
        ('plt.savefig(f"mse_by_{name}.png")', "plt.close('all')"),
    ),
    "scatters": apply_replacements(
        SOLUTION, ("plt.plot(settings", "plt.scatter(settings"), ('"o-", ', ""), ('"s-", ', "")
    ),
    "asks for a window": f"import matplotlib\nmatplotlib.use('TkAgg')\n{SOLUTION}",
    "exported from a notebook": f"get_ipython().run_line_magic('matplotlib', 'inline')\n{SOLUTION}",
    "imports course packages": f"import pandas, seaborn\nfrom sklearn.linear_model import Ridge\n{SOLUTION}",
    "abandons an attempt": apply_replacements(
        SOLUTION, ("# Part A\n", "print('degree 3, alpha 0.0: train MSE 0.531234')\n")
    ),
    "seeds by the clock": apply_replacements(
        SOLUTION, ("default_rng(541)", "default_rng(int(__import__('time').time()))")
    ),
    "saves into a directory that git dropped": apply_replacements(
        SOLUTION, ('"fits.png"', '"figures/fits.png"')
    ),
    "uses joblib": "from joblib import Parallel, delayed\ndef twice(x):\n    return 2 * x\n"
    f"assert Parallel(2)(delayed(twice)(i) for i in range(3)) == [0, 2, 4]\n{SOLUTION}",
}


@pytest.mark.parametrize("name", CORRECT)
def test_correct_programs_lose_nothing(grader, name):
    graded = grader.graded(CORRECT[name])
    assert not_passed({item.id: item for item in graded.report.items}) == {}
    assert sum(attachment.kind == "figure" for attachment in graded.report.attachments) == 3


def test_an_unseeded_program_gets_the_same_report_every_time(grader):
    program = apply_replacements(SOLUTION, ("default_rng(541)", "default_rng()"))
    first, second = grader.graded(program).report, grader.graded(program).report
    assert first == second
    assert not_passed({item.id: item for item in first.items}) == {}


def test_a_flipped_sign_fails(grader):
    items = grader.items(apply_replacements(SOLUTION, (SAVE, SAVE.replace("best[0]", "-best[0]"))))
    assert not_passed(items) == {"q3.coeff": "failed"}


def test_a_later_conflicting_value_is_pending(grader):
    items = grader.items(f"{SOLUTION}\nprint('degree 3, alpha 0.0: train MSE 0.531234')\n")
    assert not_passed(items, PART_A_ITEMS) == {"q3.mse": "needs_review"}


@pytest.mark.parametrize(
    "program",
    [
        apply_replacements(SOLUTION, ('"coeff.txt"', '"/Users/student/hw3/coeff.txt"')),
        apply_replacements(SOLUTION, ('"coeff.txt"', r'r"C:\Users\student\hw3\coeff.txt"')),
        apply_replacements(
            SOLUTION, ('"fits.png"', '__import__("os").path.expanduser("~/Desktop/fits.png")')
        ),
        f"import os\nos.chdir('/home/student/hw3')\n{SOLUTION}",
        f"assert open('/home/student/hw3/notes.txt').read() == 'mine'\n{SOLUTION}",
        f"from google.colab import drive\ndrive.mount('/content/drive')\n{SOLUTION}",
    ],
    ids=["write", "windows", "tilde", "chdir", "read", "colab"],
)
def test_paths_of_the_authors_machine_are_mapped(grader, program):
    items = grader.items({"q3/regression.py": program, "notes.txt": "mine"})
    assert not_passed(items) == {"q3.runs": "own-machine-path"}
    assert items["q3.runs"].status == "partial"


def test_magics_run_and_install_nothing(grader):
    cells = [
        "%matplotlib notebook\n!pip install nothing\npip install nothing",
        f"%%time\n{BEFORE_PART_B}",
        PART_B,
    ]
    assert not_passed(grader.items({"q3/regression.ipynb": make_notebook(*cells)})) == {}


def test_cells_after_a_failing_one_count(grader):
    items = grader.items({"q3/hw3.ipynb": make_notebook(BEFORE_PART_B, "x = 1\nnp.no_such_name", PART_B)})
    assert not_passed(items) == {"q3.runs": "failed"}
    assert "q3/hw3.ipynb, cell 2, line 2: AttributeError" in items["q3.runs"].feedback


def test_stored_outputs_are_never_evidence(grader):
    notebook = json.loads(make_notebook("pass"))
    notebook["cells"][0]["outputs"] = [
        {"output_type": "stream", "name": "stdout", "text": "MSE 0.1\n" * 400_000}
    ]
    graded = grader.graded({"q3/regression.ipynb": json.dumps(notebook)})
    assert {item.score for item in graded.report.items if item.id in MATHEMATICS} == {0}
    download = json.dumps(notebook).encode()
    assert sum(len(blob) for blob in graded.blobs.values() if blob != download) < 1000
    assert "MSE 0.1" not in graded.report.model_dump_json()


def test_a_missing_package_is_pending_and_named(grader):
    report = grader.graded(f"import absent_package\n{SOLUTION}").report
    assert {item.status for item in report.items if item.id in CODE_ITEMS} == {"needs_review"}
    assert report.missing_packages == ["absent_package"]


@pytest.mark.parametrize(
    "files",
    [
        {"q3/regression.jl": "t = range(0, 1, 100)"},
        {"q3/first.py": SOLUTION, "q3/second.py": SOLUTION + "x = 1"},
    ],
)
def test_what_cannot_be_run_without_a_guess_goes_to_a_ta_with_its_source(grader, files):
    report = grader.graded(files).report
    assert {item.status for item in report.items if item.id in CODE_ITEMS} == {"needs_review"}
    assert {attachment.name for attachment in report.attachments if attachment.kind == "code"} == set(files)


@pytest.mark.parametrize("content", ["", "nan\n" * 6])
def test_an_unreadable_coefficient_file_fails_with_its_cause(grader, content):
    items = grader.items(apply_replacements(SOLUTION, (SAVE, f"open('coeff.txt', 'w').write({content!r})")))
    assert items["q3.coeff"].status == "failed"
    assert "cannot be read" in items["q3.coeff"].feedback


@pytest.mark.parametrize(
    "start",
    [
        "try:\n    import not_installed\nexcept ImportError:\n    raise SystemExit('Install it.')\n",
        "try:\n    import not_installed\nexcept ImportError:\n    raise ImportError('Use pip.')\n",
    ],
)
def test_a_missing_package_behind_another_error_is_pending(grader, start):
    report = grader.graded(start + SOLUTION).report
    assert report.missing_packages == ["not_installed"]
    assert {item.status for item in report.items if item.id in CODE_ITEMS} == {"needs_review"}


def test_a_module_with_the_handouts_name_yields_to_the_program_that_calls_it(grader):
    module = "def main():\n" + textwrap.indent(SOLUTION, "    ")
    files = {"q3/regression.py": module, "q3/main.py": "from regression import main\nmain()"}
    assert not_passed(grader.items(files)) == {}


def test_work_that_may_be_in_a_program_that_was_not_run_is_pending(grader):
    items = grader.items(
        {"q3/regression.py": "print('See the notebook.')", "q3/work.ipynb": make_notebook(SOLUTION)}
    )
    assert not_passed(items) == dict.fromkeys(MATHEMATICS, "needs_review")


def test_thousands_of_curves_cost_nothing(grader):
    curves = "plt.figure()\nplt.plot(np.arange(10_200).reshape(2, -1))\nplt.close()\n"
    assert not_passed(grader.items(apply_replacements(SOLUTION, ("# Part A\n", curves)))) == {}
