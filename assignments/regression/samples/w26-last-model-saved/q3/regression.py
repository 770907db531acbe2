import matplotlib.pyplot as plt
import numpy as np


class Solver:
    def __init__(self, t, y):
        self.t, self.y = t, y
        self.w = np.zeros(6)

    def fit(self, d, alpha):
        X = np.polynomial.polynomial.polyvander(self.t, d)
        A = X[:700].T @ X[:700] + alpha * np.eye(d + 1)
        self.w = np.linalg.inv(A) @ (X[:700].T @ self.y[:700])
        self.fitted = X @ self.w
        self.errors = [np.mean(r**2) for r in np.split(self.fitted - self.y, [700])]
        print(f"d={d} alpha={alpha} train={self.errors[0]:.5f} test={self.errors[1]:.5f} cond={np.linalg.cond(A):.2e}")
        return self


rng = np.random.default_rng(126)
t = rng.permutation(1000) / 999
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
solver = Solver(t, f + rng.normal(0, 0.1, 1000))
fig, ax = plt.subplots(3, figsize=(6, 10))
ax[0].scatter(t[700:], f[700:], label="signal")
errors = []
for d in 3, 5, 7, 9:
    errors.append(solver.fit(d, 0).errors)
    ax[0].scatter(t[700:], solver.fitted[700:], s=3, label=d)
ax[1].plot([3, 5, 7, 9], errors, label=["train", "test"])
errors, best, best_error = [], None, float("inf")
for alpha in 0.1, 1.0, 10.0:
    errors.append(solver.fit(5, alpha).errors)
    if solver.errors[1] < best_error:
        best, best_error = solver, solver.errors[1]
ax[2].semilogx([0.1, 1.0, 10.0], errors, label=["train", "test"])
for a in ax:
    a.legend()
fig.savefig("solver.png")
np.savetxt("coeff.txt", best.w)
