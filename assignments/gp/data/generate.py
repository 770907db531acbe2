"""Writes gp_data.mat beside this script: noisy observations of one curve drawn from the prior."""

from pathlib import Path

import numpy as np

from autograder.guest.octave.data_files import declare_first_variable_double
from autograder.rubric.data import serialize_data
from reference.gaussian_process import compute_kernel


def generate_files() -> dict[str, bytes]:
    rng = np.random.default_rng(3)
    grid = np.arange(1, 201)
    curve = np.linalg.cholesky(compute_kernel(grid, grid, 0.001) + 1e-6 * np.eye(200)) @ rng.normal(size=200)
    pos = rng.choice(grid[1:-1], 10, replace=False)
    observed = (curve[pos - 1] + rng.normal(0, 0.1**0.5, len(pos))).round(4)
    content = serialize_data("gp_data.mat", {"pos": pos.astype(np.int32), "observed": observed})
    return {"gp_data.mat": declare_first_variable_double(content)}


if __name__ == "__main__":
    for name, content in generate_files().items():
        Path(__file__).with_name(name).write_bytes(content)
