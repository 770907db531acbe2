import matplotlib.pyplot as plt
import numpy as np


def generate(n=1000, sigma=0.1):
    t = np.random.rand(n)
    f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
    return t, f, f + np.random.normal(0, sigma**2, n)


def train_model(t, y, d, lam):
    X = np.column_stack([t**i for i in range(d + 1)])
    M = X.T @ X + lam * np.eye(d + 1)
    print("d", d, "lambda", lam, "cond", np.linalg.cond(M))
    return np.polynomial.Polynomial(np.linalg.solve(M, X.T @ y))


def main():
    np.random.seed(103)
    t, f, y = generate()
    _, axes = plt.subplots(3, 1)
    axes[0].plot(t[700:], f[700:], "k.")
    sweeps = {"degree": {d: (d, 0) for d in (3, 5, 7, 9)}, "alpha": {a: (5, a) for a in (0.1, 1, 10)}}
    for ax, (name, grid) in zip(axes[1:], sweeps.items()):
        models = [train_model(t[:700], y[:700], *g) for g in grid.values()]
        tr = [np.mean((m(t[:700]) - y[:700]) ** 2) for m in models]
        te = [np.mean((m(t[700:]) - y[700:]) ** 2) for m in models]
        print(name, "train MSE", *tr, "test MSE", *te)
        ax.plot(list(grid), tr, list(grid), te)
        ax.legend(["train", "test"], title=name)
        if name == "degree":
            for m in models:
                axes[0].plot(t[700:], m(t[700:]), ".", ms=2)
    plt.savefig("out.png")
    np.savetxt("coeff.txt", models[np.argmin(te)].coef)


main()
