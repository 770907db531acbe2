"""Checks three properties of scores on generated edits of every labelled sample.

Adding a mistake never raises a score. Adding an unrelated experiment, print or file never lowers one.
Renaming variables or reordering independent statements never turns a pass into a deduction.

Usage: python -m benchmarks.score_properties [--seed N] [--jobs N] [--keep DIRECTORY] [RUBRIC ...]
"""

import argparse
import collections
import random
import sys
from pathlib import Path

from autograder.authoring.trials import copy_with_secret
from autograder.authoring.verify import load_samples
from autograder.pipeline.pool import run_tasks
from autograder.pipeline.worker import Worker
from autograder.rubric.load import load_assignment
from tests.support.grading import ROOT, write_files
from tests.support.score_properties import EDITS, PropertyResult, check_properties


def check_rubric(rubric: Path, arguments: argparse.Namespace) -> collections.Counter[tuple[str, str]]:
    """Print each violation and referral for the samples of `rubric`. Return the counts by kind of edit."""
    worker = Worker(copy_with_secret(load_assignment(rubric), b"score properties"), confined=True)
    samples, _ = load_samples(worker.assignment)
    samples = [sample for sample in samples if arguments.only in sample.student]
    random.Random(0).shuffle(samples)  # An interrupted run then covers correct and incorrect samples.

    def check_sample(index: int) -> tuple[str, list[PropertyResult]]:
        return samples[index].student, list(check_properties(worker, samples[index], arguments.seed))

    def report_death(index: int) -> tuple[str, list[PropertyResult]]:
        raise RuntimeError(f"the process that graded {samples[index].student} died")

    counts: collections.Counter[tuple[str, str]] = collections.Counter()
    with worker.sandbox:
        for name, results in run_tasks(check_sample, len(samples), arguments.jobs, report_death):
            print(f"checked {name}", file=sys.stderr)
            for kind, description, files, violations, referrals in results:
                counts[kind, "edits"] += 1
                for outcome, changes in (("violations", violations), ("referrals", referrals)):
                    if changes:
                        counts[kind, outcome] += 1
                        print(f"{outcome}: {name}, {kind}: {description}", *changes, sep="\n    ", flush=True)
                if arguments.keep and (violations or referrals):
                    write_files(arguments.keep / f"{name}-{kind}", files)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--only", default="", help="check only the samples whose name contains this")
    parser.add_argument(
        "--keep", type=Path, help="write the edited samples that are listed to this directory"
    )
    default_rubrics = [ROOT / "rubric.yaml", *sorted(ROOT.glob("assignments/*/rubric.yaml"))]
    parser.add_argument("rubrics", nargs="*", type=Path, default=default_rubrics)
    arguments = parser.parse_args()
    violation_count = 0
    for rubric in arguments.rubrics:
        counts = check_rubric(rubric, arguments)
        for kind in EDITS:
            figures = ", ".join(
                f"{counts[kind, name]} {name}" for name in ("edits", "violations", "referrals")
            )
            print(f"{rubric}, {kind}: {figures}", flush=True)
            violation_count += counts[kind, "violations"]
    sys.exit(violation_count > 0)


if __name__ == "__main__":
    main()
