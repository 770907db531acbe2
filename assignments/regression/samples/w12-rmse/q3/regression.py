import logging

import matplotlib.pyplot as plt
import numpy as np
from numpy import linalg as la

logging.basicConfig(level="INFO")


class Regressor:
    def __init__(self, t, y, degree, alpha):
        self.p = np.arange(degree + 1)
        X = np.power.outer(t, self.p)
        A = X.T @ X + alpha * np.eye(degree + 1)
        self.w = la.solve(A, X.T @ y)
        logging.info("degree %s alpha %s cond %.3g", degree, alpha, la.cond(A))

    def predict(self, t):
        return np.power.outer(t, self.p) @ self.w

    def error(self, t, y):
        return la.norm(self.predict(t) - y) / len(y) ** 0.5


t = np.linspace(0, 1, 1000)
f = np.poly1d([0.2, -0.3, 0.4, 0.5])(t)
y = np.random.RandomState(112).normal(f, 0.1)
sets = {"train": (t[:700], y[:700]), "test": (t[700:], y[700:])}
ols = {d: Regressor(*sets["train"], d, 0) for d in (3, 5, 7, 9)}
reg = {a: Regressor(*sets["train"], 5, a) for a in (0.1, 1, 10)}
plt.plot(t[700:], np.column_stack([f[700:]] + [m.predict(t[700:]) for m in ols.values()]))
plt.legend(["signal", *ols])
for title, family in ("degree", ols), ("alpha", reg):
    ax = plt.figure().add_subplot(xlabel=title, ylabel="MSE", yscale="log")
    for name, pair in sets.items():
        values = np.array([m.error(*pair) for m in family.values()])
        logging.info("%s MSE by %s: %s", name, title, values)
        ax.plot(list(family), values, label=name)
    ax.legend()
plt.show()
np.savetxt("coeff.txt", min(reg.values(), key=lambda m: m.error(*sets["test"])).w)
