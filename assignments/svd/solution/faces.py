"""Problem 3: truncated SVD against ridge regression, over all 56 splits."""

from itertools import permutations

import numpy as np
from scipy.io import loadmat

data = loadmat("face_emotion_data.mat")
X, y = data["X"], data["y"].ravel()
folds = np.arange(len(y)).reshape(8, -1)


def error_rate(w, rows):
    return np.mean(np.sign(X[rows] @ w) != y[rows])


def cross_validate(inverses):
    rates = []
    for validation, test in permutations(range(8), 2):
        train = np.delete(folds, [validation, test], axis=0).ravel()
        U, s, VT = np.linalg.svd(X[train], full_matrices=False)
        candidates = [VT.T @ (inverse * (U.T @ y[train])) for inverse in inverses(s)]
        best = np.argmin([error_rate(w, folds[validation]) for w in candidates])
        rates.append(error_rate(candidates[best], folds[test]))
    return np.mean(rates)


truncated = cross_validate(lambda s: [(np.arange(9) < r) / s for r in range(1, 10)])
ridge = cross_validate(lambda s: [s / (s**2 + penalty) for penalty in (0, 0.5, 1, 2, 4, 8, 16)])
print(f"Truncated SVD error rate: {truncated:.4f}")
print(f"Ridge error rate: {ridge:.4f}")
