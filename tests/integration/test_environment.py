"""Programs that depend on their author's keyboard, paths, data copies and library versions."""

import io

import numpy as np
import pytest
from scipy.io import savemat

from autograder.trace.environment import ENVIRONMENT_MESSAGES
from tests.support.grading import Grader, copy_assignment, write_files

DATA = np.random.default_rng(3).normal(5, 2, (12, 2)).round(6)
RUBRIC = """
title: Mean
reference: key.py
data: [data/xy.csv]
files:
  program: {path: fit.py, role: program}
items:
  - {id: runs, title: It runs, points: 1, check: {kind: runs}}
  - {id: mean, title: The mean is right, points: 1, check: {kind: scalar, answer: mean, labels: [mean]}}
"""
KEY = """
def hidden_data(inputs, rng):
    return {"xy.csv": rng.normal(9, 2, (12, 2))}

def mean(inputs):
    return inputs.data["xy.csv"][:, 1].mean()
"""
LOAD = "xy = np.loadtxt('xy.csv', delimiter=',')"


def format_table(values, **options):
    buffer = io.BytesIO()
    np.savetxt(buffer, values, **{"delimiter": ",", "fmt": "%.6f", "comments": ""} | options)
    return buffer.getvalue()


def save_binary(save, *args):
    buffer = io.BytesIO()
    save(buffer, *args)
    return buffer.getvalue()


def make_rubric(directory, settings=""):
    files = {"rubric.yaml": RUBRIC + settings, "key.py": KEY, "data/xy.csv": format_table(DATA)}
    return copy_assignment(write_files(directory / "source", files) / "rubric.yaml", directory / "course")


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with Grader(make_rubric(tmp_path_factory.mktemp("environment"))) as instance:
        yield instance


def grade_program(grader, code, files=None):
    program = f"import os, sys\nimport numpy as np\n{code}\nprint('mean', xy[:, 1].mean())\n"
    return grader.items({"fit.py": program} | (files or {}))


def get_statuses(items):
    return items["runs"].status, items["mean"].status


PORTABLE_PROGRAMS = {
    "pauses": "import getpass, matplotlib.pyplot as plt\ninput('mean 3.14159? ')\nwait = input()\n"
    f"getpass.getpass()\nsys.stdin.readline()\nplt.waitforbuttonpress()\nos.system('pause')\n{LOAD}",
    "missing paths stay missing": """
assert not os.path.exists('cache/fit.py') and not os.path.exists('cache/xy.csv')
for path, mode in [('cache/fit.py', 'r'), ('out/x.txt', 'w')]:
    try:
        open(path, mode)
    except FileNotFoundError:
        continue
    raise AssertionError(path)
os.mkdir('out')
open('a/b/x.txt', 'w').close()
os.makedirs('a/b')
os.makedirs('c/d/e')
assert os.listdir('a/b') == ['x.txt'] and os.path.isdir('c/d/e')
"""
    + LOAD,
    "relative data paths": r"""
import pandas as pd, pathlib
assert os.path.exists('../data/xy.csv') and pathlib.Path('Data/XY.csv').read_text()
pd.read_csv('data\\xy.csv').to_csv('tables/copy.csv')
np.genfromtxt(fname='xy (1).csv')
xy = np.loadtxt(fname='../data/xy.csv', delimiter=',')""",
    "URL of the data": """
import pandas as pd, requests, urllib.request
url = 'http://course.invalid/data/xy.csv'
assert requests.get(url).text == urllib.request.urlopen(url).read().decode() and len(pd.read_csv(url)) == 11
xy = np.loadtxt(url, delimiter=',')""",
    "figure window": "import matplotlib.pyplot as plt\n"
    "plt.get_current_fig_manager().window.wm_geometry('+0+0')\n"
    f"plt.gcf().canvas.set_window_title('Data')\n{LOAD}",
    "Colab upload": "import io\nfrom google.colab import files\n"
    "xy = np.loadtxt(io.BytesIO(files.upload()['xy.csv']), delimiter=',')",
    "Colab fallback": "assert 'google' not in sys.modules\ntry:\n    from google.colab import drive\n"
    f"    drive.mount('/content/drive')\nexcept ImportError:\n    pass\n{LOAD}",
    "removed arguments": """
import pandas as pd, seaborn as sns
from sklearn.linear_model import LogisticRegression
table = pd.DataFrame({'a': [1., 2, 3], 'b': [0, 1, 1]})
assert sns.lmplot('a', 'b', data=table, size=2, fit_reg=False).figure.get_figheight() == 2
assert LogisticRegression(penalty=None).C == np.inf and LogisticRegression(penalty='l2', C=3).C == 3
"""
    + LOAD,
    "removed names": """
from numpy import *
from scipy.integrate import simps
import matplotlib.pyplot as plt, pandas as pd
plt.style.use('seaborn')
assert plt.figure().gca(projection='3d').name == '3d'
assert np.isnan(np.NaN) and np.trapz([1, 3]) == 2 and simps([0, 1, 4], [0, 1, 2]) == 8 / 3
plt.figure().gca().plot(mat([[1], [2]]), mat([[3], [4]]))
from numpy.lib.function_base import gradient
assert pd.read_csv('xy.csv', delim_whitespace=True, squeeze=True).ndim == 1
plt.scatter([1], [2], c='', edgecolors='r'), plt.contour(np.eye(2), color='k')
from scipy.misc import imread, toimage
plt.imsave('image.png', np.eye(3))
assert imread('image.png', mode='RGB').shape == (3, 3, 3)
costs = np.zeros(2)
costs[0] = np.ones(1)
assert float(mat([[2]])) == 2 and '%.1f' % costs[:1] == '1.0'
assert len(pd.DataFrame({'a': [1]}).append({'a': 2}, ignore_index=True)) == 2
xy = np.float_(pd.read_csv('xy.csv', header=None).as_matrix())""",
}


@pytest.mark.parametrize("name", PORTABLE_PROGRAMS)
def test_portable_program_passes(grader, name):
    items = grade_program(grader, PORTABLE_PROGRAMS[name])
    assert get_statuses(items) == ("passed", "passed"), items["runs"].feedback


def test_author_path_loses_only_the_runs_item(grader):
    items = grade_program(grader, "import pandas\nxy = pandas.read_csv('C:/ml/xy.csv', header=None).values")
    assert get_statuses(items) == ("partial", "passed")


@pytest.mark.parametrize("path", ["tools-1.py", "lib/tools.py"])
def test_renamed_or_sibling_helper_is_imported(grader, path):
    helper = f"import numpy as np\ndef load():\n    {LOAD}\n    return xy\n"
    items = grade_program(grader, "import tools\nxy = tools.load()", {path: helper})
    assert get_statuses(items) == ("passed", "passed"), items["runs"].feedback


def test_helper_is_imported_through_a_directory_that_was_not_submitted(grader):
    helper = f"import numpy as np\ndef load():\n    {LOAD}\n    return xy\n"
    items = grade_program(grader, "from course.week2.tools import load\nxy = load()", {"tools.py": helper})
    assert get_statuses(items) == ("passed", "passed"), items["runs"].feedback


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("n = int(input('n? '))", "input"),
        ("while input('Choice: ') != 'q':\n    pass", "input"),
        ("name = sys.argv[1]", "arguments"),
        ("if len(sys.argv) != 2:\n    print('Usage: fit.py FILE')\n    sys.exit()", "arguments"),
        ("import argparse\np = argparse.ArgumentParser()\np.add_argument('n')\np.parse_args()", "arguments"),
        ("print 'Start'", "python_version"),
        ("import imp", "python_version"),
        ("np.rank(1)", "library_version"),
        ("import matplotlib.delaunay", "library_version"),
        ("from matplotlib.cbook import is_string_like", "library_version"),
        ("from scipy.misc import toimage\ntoimage(np.eye(2))", "library_version"),
        ("import scipy.linalg\nscipy.linalg.expm([[1]], q=7)", "library_version"),
        ("import socket\nsocket.socket()", "network"),
        ("open('names.txt', 'wb', 0).write(b'caf\\xe9')\nopen('names.txt').read()", "encoding"),
        ("np.loadtxt('absent.csv')", "missing_file"),
    ],
)
def test_environment_difference_is_pending(grader, code, kind):
    item = grade_program(grader, f"{code}\n{LOAD}")["mean"]
    assert item.status == "needs_review"
    assert ENVIRONMENT_MESSAGES[kind] in item.feedback


@pytest.mark.parametrize(
    "code", ["np.flaot64(1)", "import scipy.optimise", "float(np.ones(2))", "wait = input()\n1 / 0"]
)
def test_plain_bug_fails_despite_an_unread_spreadsheet(grader, code):
    items = grade_program(grader, f"{code}\n{LOAD}", {"xy.xlsx": b"PK"})
    assert get_statuses(items) == ("failed", "failed")


COPIES = {
    "xy.csv": (format_table(DATA, header="x1,x2"), "np.loadtxt('xy.csv', delimiter=',', skiprows=1)"),
    "t.txt": (format_table(DATA.T, delimiter=" ", fmt="%.2f"), "np.loadtxt('t.txt').T"),
    "a.npy": (save_binary(np.save, DATA.astype("float32")), "np.load('a.npy')"),
    "a.mat": (save_binary(savemat, {"D": DATA}), "__import__('scipy.io').io.loadmat('a.mat')['D']"),
}


@pytest.mark.parametrize("path", [*list(COPIES)[:3], "a.mat"])
def test_hidden_data_reaches_the_students_copy(grader, path):
    content, expression = COPIES[path]
    assert get_statuses(grade_program(grader, f"xy = {expression}", {path: content})) == ("passed", "passed")


def test_copy_with_other_numbers_is_pending(grader):
    item = grade_program(grader, LOAD, {"xy.csv": format_table(DATA + 1)})["mean"]
    assert item.status == "needs_review"
    assert ENVIRONMENT_MESSAGES["data_copy"] in item.feedback


def test_rubric_input_arguments_and_replacement_data_reach_the_program(tmp_path):
    rubric = make_rubric(tmp_path, 'runs: {stdin: "5\\n6\\n", arguments: [fit, 2]}\n')
    data = write_files(tmp_path / "data", {"xy.csv": format_table(DATA[:9] * 3)})
    code = (
        "input('Press Enter')\n"
        "assert (input(), sys.stdin.read(), sys.argv[1:]) == ('5', '6\\n', ['fit', '2'])\n"
        "xy = np.loadtxt('mine.csv', delimiter=',', skiprows=1)"
    )
    with Grader(rubric, data_directory=data) as grader:
        items = grade_program(grader, code, {"mine.csv": format_table(DATA, header="x,y")})
    assert get_statuses(items) == ("passed", "passed"), items["runs"].feedback


def test_hidden_data_reaches_a_copy_of_a_table_with_an_unknown_suffix(tmp_path):
    key = (
        "import io\nimport numpy as np\n"
        "def hidden_data(inputs, rng):\n    return {'xy.dta': b'1.5 2.25\\n3.5 7.125\\n' * 6}\n"
        "def mean(inputs):\n    return np.loadtxt(io.BytesIO(inputs.data['xy.dta']))[:, 1].mean()"
    )
    files = {"rubric.yaml": RUBRIC.replace("xy.csv", "xy.dta"), "key.py": key}
    write_files(tmp_path, files | {"data/xy.dta": format_table(DATA, delimiter=" ")})
    with Grader(tmp_path / "rubric.yaml") as grader:
        items = grade_program(grader, LOAD, {"xy.csv": format_table(DATA)})
    assert get_statuses(items) == ("passed", "passed"), items["mean"].feedback


def test_unrelated_file_does_not_excuse_a_wrong_value(grader):
    code = f"open('other.xlsx').read()\n{LOAD}\nxy = xy * 1.5"
    assert grade_program(grader, code, {"other.xlsx": b"PK"})["mean"].status == "failed"
