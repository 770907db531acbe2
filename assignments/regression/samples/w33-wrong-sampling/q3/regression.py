import matplotlib.pyplot as plt
import numpy as np

CONFIG = dict(n=100, train_fraction=0.7, sigma=0.1, degrees=[3, 5, 7, 9], alphas=[0.1, 1.0, 10.0])


def main(n, train_fraction, sigma, degrees, alphas):
    rng = np.random.default_rng(133)
    t = rng.uniform(0, 1, n)
    f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
    y = f + rng.normal(0, sigma, n)
    k = round(n * train_fraction)

    def one(d, alpha):
        X = t[:, None] ** np.arange(d + 1)
        A = X[:k].T @ X[:k] + alpha * np.eye(d + 1)
        w = np.linalg.solve(A, X[:k].T @ y[:k])
        e = (X @ w - y) ** 2
        print(f"d={d} alpha={alpha} train={e[:k].mean():.5f} test={e[k:].mean():.5f} cond={np.linalg.cond(A):.2e}")
        return e[:k].mean(), e[k:].mean(), w, X[k:] @ w

    a, b = [one(d, 0) for d in degrees], [one(5, v) for v in alphas]
    fig, ax = plt.subplots(1, 3, figsize=(12, 4))
    ax[0].plot(t[k:], np.column_stack([f[k:]] + [r[3] for r in a]), ".")
    ax[0].legend(["true"] + degrees)
    ax[1].plot(degrees, [r[:2] for r in a])
    ax[1].legend(["train", "test"], title="degree")
    ax[2].semilogx(alphas, [r[:2] for r in b])
    ax[2].legend(["train", "test"], title="alpha")
    fig.savefig("out.png")
    np.savetxt("coeff.txt", min(b, key=lambda r: r[1])[2])


if __name__ == "__main__":
    main(**CONFIG)
