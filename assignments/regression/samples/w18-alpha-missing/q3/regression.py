from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np


class Outcome(NamedTuple):
    train: float
    test: float
    cond: float
    w: np.ndarray


def solve(t, y, degree, alpha=None):
    X = t[:700, None] ** range(degree + 1)
    A = X.T @ X
    if alpha is not None:
        A += np.eye(degree + 1)
    w = np.linalg.solve(A, X.T @ y[:700])
    head, tail = np.split((np.polyval(w[::-1], t) - y) ** 2, [700])
    return Outcome(head.mean(), tail.mean(), np.linalg.cond(A), w)


if __name__ == "__main__":
    np.random.seed(118)
    t = np.linspace(0, 1, 1000)
    f = np.polyval([0.2, -0.3, 0.4, 0.5], t)
    y = f + np.random.randn(1000) / 10
    a = {d: solve(t, y, d) for d in (3, 5, 7, 9)}
    b = {alpha: solve(t, y, 5, alpha) for alpha in (0.1, 1.0, 10.0)}
    fig, axes = plt.subplots(3)
    axes[0].plot(t[700:], f[700:], "k")
    for o in a.values():
        axes[0].plot(t[700:], np.polyval(o.w[::-1], t[700:]))
    for ax, name, runs in zip(axes[1:], ("degree", "alpha"), (a, b)):
        for k, o in runs.items():
            print(f"{name} {k}: train {o.train:.5g} test {o.test:.5g} cond {o.cond:.3g}")
        ax.semilogy(list(runs), [o[:2] for o in runs.values()])
        ax.legend(["train", "test"], title=name)
    fig.savefig("figures.png")
    np.savetxt("coeff.txt", min(b.values(), key=lambda o: o.test).w)
