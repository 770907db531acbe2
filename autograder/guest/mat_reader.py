"""Converts a student's MAT-file to `.npz` inside the sandbox, so that the host never parses one."""

from typing import Any

import numpy as np
lazy from scipy.io import loadmat


def convert_mat_file(job: dict[str, Any], _records: int) -> None:
    """Save the variables of the file `job["source"]` as `job["target"]`, if all of them are numeric."""
    variables = {name: x for name, x in loadmat(job["source"]).items() if not name.startswith("__")}
    if all(isinstance(x, np.ndarray) and x.dtype.kind in "biuf" for x in variables.values()):
        np.savez(job["target"], **variables)
