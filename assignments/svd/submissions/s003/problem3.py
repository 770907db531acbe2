from itertools import permutations
import numpy as np
from scipy.io import loadmat


def truncated(A, d, r):
    u, s, vt = np.linalg.svd(A, full_matrices=False)
    return vt[:r].T @ (u[:, :r].T @ d / s[:r])


def ridge(A, d, lam):
    u, s, vt = np.linalg.svd(A, full_matrices=False)
    return vt.T @ (s * (u.T @ d) / (s * s + lam))


def score(w, A, d):
    """Mistakes first, squared error as the tie-breaker."""
    return np.count_nonzero(np.sign(A @ w) != d), np.sum((A @ w - d) ** 2)


def evaluate(fit, grid, A, d):
    parts = np.split(np.arange(len(d)), 8)
    rates = []
    for tune, hold in permutations(parts, 2):
        rest = np.setdiff1d(np.arange(len(d)), np.r_[tune, hold])
        w = min((fit(A[rest], d[rest], g) for g in grid), key=lambda w: score(w, A[tune], d[tune]))
        rates.append(score(w, A[hold], d[hold])[0] / len(hold))
    return sum(rates) / len(rates)


if __name__ == "__main__":
    m = loadmat("face_emotion_data.mat")
    A, d = m["X"], m["y"][:, 0].astype(float)
    print(f"3a: {evaluate(truncated, range(1, 10), A, d):.2%}")
    print(f"3b: {evaluate(ridge, [0, 0.5, 1, 2, 4, 8, 16], A, d):.2%}")
