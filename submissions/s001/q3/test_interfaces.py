"""Checks that regression.py runs and writes its file. It says nothing about the numbers being right."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np


def test_program_writes_its_coefficients(tmp_path):
    folder = shutil.copytree(Path(__file__).parent, tmp_path / "q3", ignore=shutil.ignore_patterns("coeff.txt"))
    headless = {**os.environ, "MPLBACKEND": "Agg"}
    subprocess.run([sys.executable, "regression.py"], cwd=folder, env=headless, check=True, timeout=60)
    coefficients = np.loadtxt(folder / "coeff.txt")
    assert coefficients.ndim == 1
    assert np.isfinite(coefficients).all()
