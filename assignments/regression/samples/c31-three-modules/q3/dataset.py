import random

import numpy as np


def load(seed=31):
    """Return train and test arrays with rows t, f, y."""
    r = random.Random(seed)
    rows = []
    for _ in range(1000):
        t = r.uniform(0, 1)
        f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
        rows.append((t, f, r.gauss(f, 0.1)))
    r.shuffle(rows)
    return np.array(rows[:700]).T, np.array(sorted(rows[700:])).T
