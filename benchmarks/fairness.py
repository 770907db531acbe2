"""Counts how often the regression checks reject a correct solution.

    python benchmarks/fairness.py [SEEDS]

Each reading is run in the sandbox on SEEDS random streams, with the solvers taken in turn. The statistical
check is then simulated alone, since its rate is too small to show in so few runs.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

import numpy as np

from autograder.execution.run_cache import RunCache
from autograder.grading.grader import SubmissionGrader
from autograder.model.report import Identity
from autograder.model.submission import Submission
from autograder.rubric.load import load_assignment
from autograder.sandbox import Sandbox
from reference import bands, regression

ROOT = Path(__file__).parent.parent
ITEMS = ["q3.data", "q3.method", "q3.fit", "q3.mse", "q3.conditioning", "q3.ridge", "q3.coeff", "q3.plots"]
SAMPLINGS = {
    "grid": "np.linspace(0, 1, 1000)",
    "shuffled grid": "rng.permutation(np.linspace(0, 1, 1000))",
    "random draws": "rng.uniform(0, 1, 1000)",
    "sorted draws": "np.sort(rng.uniform(0, 1, 1000))",
}
NOISES = {"variance": "np.sqrt(0.1)", "std": "0.1"}
SOLVERS = [
    "np.linalg.solve(matrix, x[train].T @ y[train])",
    "np.linalg.inv(matrix) @ x[train].T @ y[train]",
    "np.linalg.inv(matrix) @ (x[train].T @ y[train])",
    "np.linalg.pinv(matrix) @ x[train].T @ y[train]",
    "np.linalg.lstsq(matrix, x[train].T @ y[train], rcond=None)[0]",
]
SIMULATIONS = 300_000


def count_rejections(sampling: str, noise: str, seeds: int) -> Counter[str]:
    assignment = load_assignment(ROOT / "rubric.yaml")
    solution = (ROOT / "assignments/regression/solution/q3/regression.py").read_text()
    solution = solution.replace(SAMPLINGS["random draws"], SAMPLINGS[sampling])
    solution = solution.replace(NOISES["variance"], NOISES[noise])
    counts: Counter[str] = Counter()
    with Sandbox() as sandbox, np.errstate(all="ignore"):
        for solver_number, solver in enumerate(SOLVERS, 1):
            files = {"q3/regression.py": solution.replace(SOLVERS[0], solver).encode()}
            for seed in range(solver_number, seeds + 1, len(SOLVERS)):
                if seed % 100 == solver_number:  # A grader keeps its runs in memory.
                    cache = RunCache(sandbox, True, [], b"")
                    grader = SubmissionGrader(assignment, Submission("s", Identity(), files), cache)
                for item in ITEMS:
                    verdict = grader.get_verdict(item, seed)
                    if verdict.outcome != "right":
                        counts[
                            f"{item} with solver {solver_number}: {verdict.mistake or verdict.reason}"
                        ] += 1
    return counts


def simulate_rejections(trials: int) -> Counter[str]:
    assignment = load_assignment(ROOT / "rubric.yaml")
    parameters, rng, counts = assignment.parameters, np.random.default_rng(0), Counter[str]()
    rate, std = parameters.tolerances.false_rejection, parameters.noise**0.5
    experiment = bands.Experiment(
        tuple(parameters.signal), std, parameters.points, parameters.train_points, grid=False, ordered=False
    )
    previous_weights = None
    for _ in range(trials):
        t, y = experiment.draw(rng)
        t, y = t[: parameters.train_points], y[: parameters.train_points]
        weights = np.linalg.solve(
            *regression.normal_equations(t, y, parameters.ridge_degree, min(parameters.alphas))
        )
        if previous_weights is not None:
            counts["q3.interface"] += not bands.same_experiment(previous_weights, weights, t, y, rate)
        previous_weights = weights
    return counts


def main() -> None:
    seeds, start = int(sys.argv[1]) if len(sys.argv) > 1 else 1000, time.monotonic()
    readings, trials = list(product(SAMPLINGS, NOISES)), SIMULATIONS * seeds // 1000
    with ProcessPoolExecutor() as pool:
        simulated = pool.submit(simulate_rejections, trials)
        results = [pool.submit(count_rejections, *reading, seeds) for reading in readings]
        for reading, result in zip(readings, results, strict=True):
            print(
                f"{', '.join(reading)}: {seeds} seeds, not passed: {dict(result.result()) or 0}", flush=True
            )
        print(f"Statistical check alone, rejections in {trials:,}: {dict(simulated.result())}")
    print(f"{time.monotonic() - start:.0f} s")


if __name__ == "__main__":
    main()
