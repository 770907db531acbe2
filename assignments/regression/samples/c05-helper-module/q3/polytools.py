import numpy as np


def powers(t, d):
    X = np.ones((len(t), d + 1))
    for j in range(1, d + 1):
        X[:, j] = X[:, j - 1] * t
    return X


def normal_solve(X, y, alpha=0.0):
    A = np.matmul(X.T, X)
    A[np.diag_indices_from(A)] += alpha
    return np.linalg.solve(A, np.matmul(X.T, y)), np.linalg.cond(A)


def mse(a, b):
    return np.sum((a - b) ** 2) / len(a)
