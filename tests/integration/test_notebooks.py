"""Notebooks run in IPython as they ran for their authors."""

import json

import pytest

from tests.support.recording import make_code_cell, record_program, serialize_notebook

EXPECTED = 5.375
SETUP = "import numpy as np\nx = np.array([2.25, 8.5])"
PRINT = "print('mean', x.mean())"
RICH_CLASS = "class Result:\n    def _repr_html_(self): return f'<b>mean</b> <i>{x.mean()}</i>'"
OTHER_FILES = {
    "library.py": "def compute_mean(values):\n    return values.sum() / 2\n",
    "other.ipynb": serialize_notebook(["def compute_mean(values):\n    return values.sum() / 2"]),
}
# Each notebook reports EXPECTED once SETUP has run.
CORRECT_NOTEBOOKS = {
    "cell-result": ["x.mean()"],
    "top-level-await": ["import asyncio\nawait asyncio.sleep(0)\n" + PRINT],
    "underscore": ["x.sum()", "print(_ / 2)"],
    "output-history": [make_code_cell("x.sum()", execution_count=7), "print(Out[7] / 4 + _7 / 4)"],
    "named-capture": ["%%capture captured\n" + PRINT, "captured.show()"],
    "captured-install": ["%%capture\n!pip install numpy\n%pip install scipy", "pip install numpy", PRINT],
    "timeit-result": ["timing = %timeit -o x.mean()\nassert timing.average > 0\n" + PRINT],
    "timeit-many-loops": ["%timeit -n 1000000000 -r 7 x.mean()", "%%timeit y = x\ny.mean()", PRINT],
    "time-in-function": ["def report(y):\n    %time print(y.mean())\nreport(x)"],
    "time-assignment": ["%time mean = x.mean()", "%%time\nmean"],
    "prun": ["%prun -s cumulative -q total = x.sum()", "%%prun\nprint(total / 2)"],
    "run-script": ["%run library", "compute_mean(x)"],
    "run-notebook": ["%run other.ipynb\ncompute_mean(x)"],
    "writefile": ["%%writefile written.py\nSCALE = 0.5", "import written\nx.sum() * written.SCALE"],
    "matplotlib": ["%matplotlib widget\n%matplotlib qt\n%matplotlib inline\n" + PRINT],
    "pylab": ["%pylab inline", "mean(x)"],
    "autoreload": ["%load_ext autoreload\n%autoreload 2\n" + PRINT],
    "config": ["%config InlineBackend.figure_format = 'retina'\n" + PRINT],
    "help": ["np.mean?", "??np.sum", PRINT],
    "display": ["display(x.mean());"],
    "markdown": ["from IPython.display import Markdown, display\ndisplay(Markdown(f'**{x.mean()}**'))"],
    "rich-repr": [RICH_CLASS, "Result()"],
    "automagic": ["pwd", "ls", "cd .", PRINT],
    "shell-commands": ["names = !ls\n!echo {x}", "%%bash\nexit 1", PRINT],
    "all-expressions": ["get_ipython().ast_node_interactivity = 'all'", "x.mean()\nx = None"],
    "reset": ["%reset -f", SETUP, PRINT],
    "environment": ["%env SCALE=2\nimport os\nx.sum() / int(os.environ['SCALE'])"],
    "clear-output": ["from IPython.display import clear_output\nclear_output(wait=True)\n" + PRINT],
    "custom-magic": [
        "from IPython.core.magic import register_line_magic\n@register_line_magic\n"
        "def average(name): return globals()[name].mean()",
        "%average x",
    ],
    "pasted-prompt": [">>> x.mean()"],
    "exit": ["import sys\nsys.exit()", "exit(0)", PRINT],
    "unknown-cell-type": [{"cell_type": "sql", "source": "SELECT 1"}, PRINT],
    "tags": [
        make_code_cell("while True: pass", "skip-execution"),
        make_code_cell("1 / 0", "raises-exception"),
        PRINT,
    ],
}


def record_notebook(grader, cells, **job_overrides):
    return record_program(grader, {"hw.ipynb": serialize_notebook(cells)} | OTHER_FILES, **job_overrides)


def get_texts(run):
    return [line.text for line in run.lines]


@pytest.mark.parametrize("name", CORRECT_NOTEBOOKS)
def test_correct_notebook_reports_its_result(grader, name):
    run = record_notebook(grader, [SETUP, *CORRECT_NOTEBOOKS[name]])
    assert (run.problems, run.environment_issues, run.incomplete) == ([], [], False)
    assert EXPECTED in run.printed.values
    assert 987.654 not in run.printed.values


def test_format_3_notebook_runs(grader):
    cells = [{"cell_type": "heading", "source": ["Title"]}, {"cell_type": "code", "input": ["6 * ", "7"]}]
    run = record_program(grader, {"hw.ipynb": json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]})})
    assert get_texts(run) == ["42"]


def test_exported_script_has_a_shell(grader):
    source = """In = 3
get_ipython().run_line_magic('matplotlib', 'inline')
get_ipython().magic('reset -sf')
get_ipython().run_cell_magic('time', '', 'product = In * 2')
display(product)
"""
    assert get_texts(record_program(grader, {"hw.py": source})) == ["6"]


def test_code_under_magics_keeps_its_lines(grader):
    cells = [
        "\n%%time\n\na = 1 + 0.5",
        "pass\n%timeit b = a + 1",
        "%%capture\n%%time\nc = a + 2\n1 / 0",
        "\n1 +",
    ]
    run = record_notebook(grader, cells)
    locations = {number.name: run.format_location(number.file, number.line) for number in run.numbers}
    assert [locations[name] for name in "abc"] == [
        "hw.ipynb, cell 1, line 4",
        "hw.ipynb, cell 2, line 2",
        "hw.ipynb, cell 3, line 3",
    ]
    assert [(error.kind, run.format_location(error.file, error.line)) for error in run.problems] == [
        ("ZeroDivisionError", "hw.ipynb, cell 3, line 4"),
        ("SyntaxError", "hw.ipynb, cell 4, line 2"),
    ]
    assert run.lines == []


def test_cell_result_is_shown_unless_suppressed(grader):
    run = record_notebook(grader, ["1.5", "2.5;", "import matplotlib.pyplot as plt\nplt.plot([1, 2])"])
    assert get_texts(run) == ["1.5"]
    assert [number.value for number in run.numbers if number.role == "shown"] == [1.5]
    assert len(run.panels) == 1


@pytest.mark.parametrize(
    ("command", "expected"), [("!unzip data.zip", True), ("!pip install -q numpy", False)]
)
def test_error_after_skipped_command_is_an_environment_issue(grader, command, expected):
    run = record_notebook(grader, [command, "class Secret(KeyError): pass\nraise Secret('text')"])
    assert ("shell_command" in [issue.kind for issue in run.environment_issues]) == expected
    assert [(error.kind, error.summary) for error in run.problems] == [("Secret", "KeyError")]


def test_cells_run_in_execution_count_order_on_request(grader):
    cells = [
        make_code_cell("print(value)", execution_count=2),
        make_code_cell("value = 3", execution_count=1),
    ]
    run = record_notebook(grader, cells)
    assert run.cells_out_of_order and run.problems[0].kind == "NameError"
    run = record_notebook(grader, cells, cell_order="execution_count")
    assert [(line.text, line.line) for line in run.lines] == [("3", 2)] and not run.problems


def test_endless_cells_are_interrupted(grader):
    cells = ["while True: pass", "print('second')", "%%time\nwhile True: pass", "print('fourth')"]
    run = record_notebook(grader, cells, cpu_seconds=0.3, grace_seconds=0.6)
    assert [(error.kind, error.line) for error in run.problems] == [("cpu", 2), ("cpu", 7)]
    assert get_texts(run) == ["second", "fourth"]


def test_cell_within_the_total_time_limit_is_not_interrupted(grader):
    slow_cell = "import time\nend = time.process_time() + 0.7\nwhile time.process_time() < end: pass"
    run = record_notebook(grader, [slow_cell, "print('done')"], cpu_seconds=1)
    assert get_texts(run) == ["done"] and not run.problems


def test_endless_printing_cell_is_interrupted(grader):
    run = record_notebook(grader, ["while True: print('step', 1, 'x' * 99)", "6 * 7"], output_bytes=20_000)
    assert [error.kind for error in run.problems] == ["output"]
    assert get_texts(run)[-1] == "42" and not run.incomplete
