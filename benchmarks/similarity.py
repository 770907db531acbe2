"""Measures `grade similarity`: python -m benchmarks.similarity

It prints what is listed among the model-written samples with and without planted copies, and then times the
command on 1,000 stored submissions.
"""

import ast
import math
import random
import resource
import tempfile
from pathlib import Path

from autograder.results.output_directory import OutputDirectory, write_atomically
from autograder.rubric.load import load_assignment
from autograder.similarity.pairs import ClassComparison
from tests.support.grading import ROOT, run_grade
from tests.support.planted_copies import DISGUISES, make_work, parse_program, plant_copy, read_samples
from tests.support.synthetic_reports import add_attachment, make_item, make_report

CLASS_SIZE = 1000
PLANTED_COUNT = 50
STATEMENT_COUNT = 80


def measure_accuracy(assignment):
    samples, starter = read_samples(assignment)
    works = [make_work(name, files) for name, files in samples.items()]
    listed_count = len(ClassComparison(works, starter).find_pairs())
    scores = []
    for disguises in DISGUISES:
        copies = [
            make_work(f"copy of {name}", plant_copy(files, disguises)) for name, files in samples.items()
        ]
        pairs = ClassComparison(works + copies, starter).find_pairs()
        scores += [pair.score for pair in pairs if pair.second.student == f"copy of {pair.first.student}"]
    print(
        f"{assignment}: {listed_count} of {math.comb(len(works), 2)} independent pairs listed; "
        f"{len(scores)} of {len(DISGUISES) * len(works)} planted copies, lowest score {min(scores):.2f}"
    )


def write_class(output_directory, title):
    """Store reports whose programs are random selections of the samples' statements, and planted copies."""
    samples, rng = read_samples("regression")[0], random.Random(0)
    statements = [ast.unparse(node) for files in samples.values() for node in parse_program(files).body]
    programs = [
        "\n".join(rng.sample(statements, STATEMENT_COUNT)).encode() for _ in range(CLASS_SIZE - PLANTED_COUNT)
    ]
    programs += [
        plant_copy({"a.py": p}, ("renamed", "reordered"))["mine.py"] for p in programs[:PLANTED_COUNT]
    ]
    for index, program in enumerate(programs):
        report = make_report(
            f"s{index:04}",
            [make_item(f"q{n}", 0.0, staff={"found": [rng.random() for _ in range(6)]}) for n in range(20)],
            attachments=[add_attachment(output_directory, "code", "regression.py", program)],
            unseeded_values=[rng.random() for _ in range(50)],
        ).model_copy(update={"assignment": title})
        write_atomically(output_directory.get_report_path(report.student), report.model_dump_json().encode())
    return sum(map(len, programs)) / CLASS_SIZE


def measure_speed():
    with tempfile.TemporaryDirectory() as directory:
        rubric = ROOT / "rubric.yaml"
        mean_size = write_class(OutputDirectory(Path(directory)), load_assignment(rubric).rubric.title)
        print(run_grade("similarity", "--rubric", rubric, "--out", directory).stdout.splitlines()[-1])
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(
        f"{PLANTED_COUNT} planted, {mean_size / 1000:.1f} kB of code each: "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU time, {usage.ru_maxrss // 1024} MB"
    )


if __name__ == "__main__":
    for name in ("regression", "svd", "gp"):
        measure_accuracy(name)
    measure_speed()
