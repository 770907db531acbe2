import json
import math

import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.grading.unseeded_values import find_unseeded_values
from autograder.results.output_directory import OutputDirectory
from autograder.similarity.features import extract_features
from autograder.similarity.pairs import ClassComparison, read_work
from autograder.similarity.publish import publish_pairs
from autograder.trace.printed import PrintedLine
from autograder.trace.run import Run
from tests.support.gradebooks import parse_csv
from tests.support.grading import SOLUTION
from tests.support.planted_copies import DISGUISES, make_work, plant_copy, read_samples
from tests.support.synthetic_reports import make_item, make_report

FILES = {"a.py": SOLUTION.encode()}


def list_pairs(works, starter=None):
    return {
        (p.first.student, p.second.student): p for p in ClassComparison(works, starter or {}).find_pairs()
    }


@pytest.mark.parametrize("assignment", ["regression", "svd", "gp"])
def test_planted_copies_are_listed_and_independent_samples_are_not(assignment):
    samples, starter = read_samples(assignment)
    works = [make_work(name, files) for name, files in samples.items()]
    assert len(list_pairs(works, starter)) <= math.comb(len(works), 2) / 100
    copies = [
        make_work(f"copy of {name}", plant_copy(files, DISGUISES[index % len(DISGUISES)]))
        for index, (name, files) in enumerate(samples.items())
    ]
    assert list_pairs(works + copies, starter).keys() >= {(name, f"copy of {name}") for name in samples}


def test_starter_code_does_not_count():
    works = [make_work(f"s{n}", {"a.py": f"{SOLUTION}\nprint({n // 2})\n".encode()}) for n in range(3)]
    assert len(list_pairs(works)) == 3
    assert not list_pairs(works, {"a.py": SOLUTION})


def test_code_that_much_of_the_class_has_does_not_stand_out():
    assert not list_pairs([make_work(f"s{n}", FILES) for n in range(8)])


def test_large_group_with_one_long_program_is_listed():
    samples, starter = read_samples("gp")
    works = [make_work(name, files) for name, files in samples.items()]
    copies = [make_work(f"copy {n}", plant_copy(FILES, DISGUISES[n % 3], n)) for n in range(12)]
    assert len(list_pairs(works + copies, starter)) == math.comb(12, 2)


def test_short_identical_programs_are_listed_but_empty_ones_are_not():
    short = {
        "a.py": b"import numpy as np\nx = np.loadtxt('s.csv')\nprint(((x - x.mean()) ** 2).sum() / 23)\n"
    }
    works = [make_work("a", short), make_work("b", short), make_work("c", {}), make_work("d", {})]
    assert {names: pair.score for names, pair in list_pairs(works).items()} == {("a", "b"): 1}


def test_syntax_error_costs_only_its_line():
    damaged = extract_features({"a.py": "print('unclosed)\n!pip install x?\n0777 $\n" + SOLUTION})
    assert extract_features({"a.py": SOLUTION}).keys() <= damaged.keys()


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text("f'\"{}()\\\n\r\0\f é#:=!1x."))
def test_any_text_gives_features_on_its_own_lines(text):
    lines = {line for locations in extract_features({"a": text}).values() for _, line in locations}
    assert lines <= set(range(1, text.count("\n") + 2))


def test_saved_results_count_only_if_precise_and_not_reproduced():
    outputs = [
        {"output_type": "stream", "text": ["mse 0.104212 cond 2.3119e+04 alpha 0.1 n 70012 max 1e999\n"]}
    ]
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": "", "outputs": outputs}]}).encode()
    files = {"a.ipynb": notebook, "q3/coeff.txt": b"0.512345\n0.777777\n", "data.txt": b"0.998877"}
    run = Run(
        lines=[PrintedLine("cond 2.3119e+04 or 0.314159", 0, "a.ipynb", 1)],
        files={"coeff.txt": b"1"},
        sources={"a.ipynb": ""},
    )
    files["q3/coeff.txt"] += b"0.314159"
    assert find_unseeded_values(run, files, {"coeff.txt": b"0.777777"}) == [0.512345, 0.104212]


def test_pair_must_share_half_of_its_unseeded_results():
    values = np.random.default_rng(0).random((3, 8)).tolist()
    value_sets = {"a": values[0], "b": values[0][:5] + values[1][:3], "c": values[0][5:] + values[2][:5]}
    assert list(list_pairs([make_work(name, {}, values) for name, values in value_sets.items()])) == [
        ("a", "b")
    ]


@pytest.mark.parametrize(
    ("found", "mistake", "student_count", "is_listed"),
    [
        (0.123456, None, 2, True),
        (0.123456, "pasted", 2, True),
        (0.123456, None, 4, False),
        (0.123456, "rmse", 2, False),
        (0.25, None, 2, False),
        (0.987654, "pasted", 2, False),
    ],
)
def test_only_a_rare_unexplained_wrong_value_is_evidence(tmp_path, found, mistake, student_count, is_listed):
    item = make_item("a", 0.0, mistake=mistake, staff={"found": [found], "expected": [0.987654321]})
    works = [read_work(OutputDirectory(tmp_path), make_report(f"s{n}", [item])) for n in range(student_count)]
    assert bool(list_pairs(works)) == is_listed


def test_students_text_stays_text(tmp_path):
    files = {"<img src=x>.py": f"# </li><script>alert(1)</script>\n{SOLUTION}".encode()}
    comparison = ClassComparison([make_work("=1+1", files), make_work("<b>é", FILES)], {})
    publish_pairs(OutputDirectory(tmp_path), "HW", comparison, comparison.find_pairs())
    (row,) = parse_csv((tmp_path / "similarity.csv").read_bytes())
    assert (row["student_a"], row["student_b"], row["score"]) == ("'=1+1", "<b>é", "1.000")
    for path in ("similarity.html", "similarity/1.html"):
        page = BeautifulSoup((tmp_path / path).read_text(), "html.parser")
        assert not page.select("script, img, b") and "<b>é" in page.text
    shared_lines = [line.text for line in page.select("section:first-child .shared")]
    assert any("np.savetxt" in line for line in shared_lines) and not any(
        "alert" in line for line in shared_lines
    )
    publish_pairs(OutputDirectory(tmp_path), "HW", comparison, [])
    assert not (tmp_path / "similarity/1.html").exists()
