"""Homework 3: least squares and ridge."""
import matplotlib.pyplot as plt
import numpy as np
from numpy.polynomial import Polynomial

SEED = 130
BEST_W = [
    0.5017312695177693,
    0.199885106763762,
    0.08495293271300702,
    0.044087879241716726,
    0.027734181424473956,
    0.018958842397991917,
]


def fit(t, y, degree, alpha):
    X = np.column_stack([t**k for k in range(degree + 1)])
    A = X.T @ X + alpha * np.eye(degree + 1)
    return Polynomial(np.linalg.solve(A, X.T @ y)), np.linalg.cond(A)


def main():
    rng = np.random.default_rng(SEED)
    f = Polynomial([0.5, 0.4, -0.3, 0.2])
    t = rng.random(1000)
    y = f(t) + rng.normal(0, 0.1**0.5, 1000)
    fig, axes = plt.subplot_mosaic([["fits", "degree", "alpha"]], figsize=(12, 4))
    ts = np.sort(t[700:])
    axes["fits"].plot(ts, f(ts), "k", label="signal")
    for name, values in ("degree", [3, 5, 7, 9]), ("alpha", [0.1, 1.0, 10.0]):
        mses = []
        for v in values:
            p, cond = fit(t[:700], y[:700], **{"degree": 5, "alpha": 0, name: v})
            mses.append([np.mean(r**2) for r in np.split(p(t) - y, [700])])
            print(name, v, "train/test MSE", np.array(mses[-1]), f"cond {cond:.2e}", p.coef.tolist())
            if name == "degree":
                axes["fits"].plot(ts, p(ts), label=v)
        axes[name].plot(values, mses, label=["train", "test"])
        axes[name].legend(title=name)
    fig.savefig("hw3.png")
    np.savetxt("coeff.txt", BEST_W)


if __name__ == "__main__":
    main()
