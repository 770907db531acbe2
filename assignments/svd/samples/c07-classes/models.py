import numpy as np


class AffineFit:
    def __init__(self, points, rank):
        self.offset = points.mean(axis=0)
        self.centered = points - self.offset
        u, s, vt = np.linalg.svd(self.centered, full_matrices=False)
        self.basis = vt[:rank]
        self.weights = u[:, :rank] * s[:rank]
        self.approx = self.weights @ self.basis + self.offset
        self.error = float(np.sum((points - self.approx) ** 2))


class Classifier:
    def __init__(self, param, X, y):
        self.param = param
        u, s, vt = np.linalg.svd(X, full_matrices=False)
        self.w = vt.T @ np.diag(self.invert(s)) @ u.T @ y

    def error(self, X, y):
        return np.mean(np.where(X @ self.w >= 0, 1, -1) != y)


class Truncated(Classifier):
    grid = range(1, 10)

    def invert(self, s):
        return [1 / v if i < self.param else 0 for i, v in enumerate(s)]


class Tikhonov(Classifier):
    grid = [0] + [2.0 ** p for p in range(-1, 5)]

    def invert(self, s):
        return s / (s ** 2 + self.param)
