from dataclasses import dataclass
import numpy as np


@dataclass
class Curve:
    length: int = 200
    lam: float = 1e-3
    noise_var: float = 0.1

    def fit(self, pos, values):
        i, j = np.indices((self.length, self.length))
        S = np.exp(-self.lam * (i - j) ** 2)
        V = np.eye(self.length)[pos - 1]
        gain = S @ V.T @ np.linalg.pinv(self.noise_var * np.eye(len(pos)) + V @ S @ V.T)
        self.mean = gain @ values
        self.var = np.diag(S - gain @ V @ S)
        return self


@dataclass
class Arrivals:
    shape: float
    rate: float

    def observe(self, count):
        return Arrivals(self.shape + count, self.rate + 1)

    def bayes(self, hours):
        return hours * self.shape / self.rate

    def map(self, hours):
        return hours * (self.shape - 1) / self.rate
