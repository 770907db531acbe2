import numpy as np


def design(t, degree):
    return np.hstack([t**p for p in range(degree + 1)])


def normal_solve(X, y, alpha=0.0):
    A = X.T @ X + alpha * np.eye(X.shape[1])
    print("  condition:", np.linalg.cond(A, 1))
    return np.linalg.pinv(A) @ (X.T @ y)


def mse(X, w, y):
    return np.sqrt(np.mean((X @ w - y) ** 2))
