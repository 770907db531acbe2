"""Writes stand-ins for the course's two data files beside this script.

Run it from the repository's root: python -m assignments.svd.data.generate
"""

from pathlib import Path

import numpy as np

from autograder.guest.octave.data_files import declare_first_variable_double
from autograder.rubric.data import serialize_data

from ..key.inputs import FACES, POINTS, draw_faces, draw_points

SEED = 0


def generate_files() -> dict[str, bytes]:
    rng = np.random.default_rng(SEED)
    rows = "".join(f"{x:.4f},{y:.4f},{z:.4f}\n" for x, y, z in draw_points(rng, 1000))
    features, labels = draw_faces(rng, 128, 9, noise=0.4)
    faces = {"y": labels.astype(np.int16)[:, None], "X": features.round(6)}
    return {POINTS: rows.encode(), FACES: declare_first_variable_double(serialize_data(FACES, faces))}


if __name__ == "__main__":
    for name, content in generate_files().items():
        Path(__file__).with_name(name).write_bytes(content)
