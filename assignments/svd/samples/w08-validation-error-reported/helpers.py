from collections import namedtuple
import numpy as np

Split = namedtuple("Split", "X y")


def all_splits(X, y):
    block = np.arange(len(y)) // 16
    for a in range(8):
        for b in range(8):
            if a != b:
                masks = (block != a) & (block != b), block == a, block == b
                yield [Split(X[m], y[m]) for m in masks]


def solve(data: Split, rank: int = 9, lam: float = 0.0) -> np.ndarray:
    u, s, vt = np.linalg.svd(data.X, full_matrices=False)
    gain = s / (s**2 + lam)
    gain[rank:] = 0
    return vt.T @ (gain * (u.T @ data.y))


def residual(w, data: Split) -> float:
    return float(np.sum((data.X @ w - data.y) ** 2))


def error_rate(w, data: Split) -> float:
    return float(np.mean(np.sign(data.X @ w) != data.y))
