from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander
from scipy.linalg import cho_factor, cho_solve


@dataclass
class Data:
    t: np.ndarray
    y: np.ndarray

    def fit(self, d, alpha=0.0):
        X = polyvander(self.t, d)
        A = X.T @ X + alpha * np.eye(d + 1)
        print(f"degree {d}, alpha {alpha}: condition number {np.linalg.cond(A):.2e}")
        return cho_solve(cho_factor(A), X.T @ self.y)

    def mse(self, w):
        return float(np.mean((polyval(self.t, w) - self.y) ** 2))


TRUE = [0.5, 0.4, -0.3, 0.2]
rng = np.random.default_rng(108)
t = rng.random(1000)
data = Data(t, polyval(t, TRUE) + rng.normal(0, 0.1, 1000))
train, test = Data(t[:700], data.y[:700]), Data(t[700:], data.y[700:])
models = {"degree": {d: data.fit(d) for d in (3, 5, 7, 9)}, "alpha": {a: data.fit(5, a) for a in (0.1, 1, 10)}}
for name, w in [("true", TRUE), *models["degree"].items()]:
    plt.plot(np.sort(test.t), polyval(np.sort(test.t), w), label=name)
plt.legend()
plt.savefig("fits.png")
for name, ws in models.items():
    table = {k: (train.mse(w), test.mse(w)) for k, w in ws.items()}
    print("train and test MSE by", name, table)
    plt.figure()
    plt.plot(list(table), list(table.values()), "o-")
    plt.legend(["train", "test"])
    plt.savefig(name + ".png")
np.savetxt("coeff.txt", min(models["alpha"].values(), key=test.mse))
