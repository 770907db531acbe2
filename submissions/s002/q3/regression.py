from dataclasses import dataclass

import matplotlib.pyplot as plt
import numpy as np
from scipy.linalg import cho_factor, cho_solve


def signal(t):
    return 0.5 + t * (0.4 + t * (-0.3 + 0.2 * t))


@dataclass
class Model:
    degree: int
    alpha: float = 0.0

    def features(self, t):
        return t[:, None] ** np.arange(self.degree + 1)

    def fit(self, t, y):
        X = self.features(t)
        A = X.T.dot(X) + self.alpha * np.identity(self.degree + 1)
        spectrum = np.linalg.eigvalsh(A)
        self.kappa = spectrum[-1] / spectrum[0]
        self.w = cho_solve(cho_factor(A), X.T.dot(y))
        return self

    def score(self, t, y):
        return float(np.square(self.features(t) @ self.w - y).mean())


def main():
    rng = np.random.default_rng()
    t = rng.random(1000)
    y = signal(t) + 0.1 * rng.standard_normal(1000)
    train, test = (t[:700], y[:700]), (t[700:], y[700:])
    plain = [Model(d).fit(*train) for d in (3, 5, 7, 9)]
    ridge = [Model(5, a).fit(*train) for a in (0.1, 1.0, 10.0)]
    print("degree  alpha   train     test      kappa")
    for m in plain + ridge:
        print("%6d %6.1f %8.4f %8.4f %10.2e" % (m.degree, m.alpha, m.score(*train), m.score(*test), m.kappa))

    fig, (left, middle, right) = plt.subplots(1, 3, figsize=(13, 4))
    grid = np.sort(test[0])
    left.plot(grid, signal(grid), "k", label="f(t)")
    for m in plain:
        left.plot(grid, m.features(grid) @ m.w, label=f"d = {m.degree}")
    left.legend()
    for ax, models, name in ((middle, plain, "degree"), (right, ridge, "alpha")):
        for label, data in (("train", train), ("test", test)):
            ax.plot([getattr(m, name) for m in models], [m.score(*data) for m in models], "o-", label=label)
        ax.set_xlabel(name)
        ax.legend()
    fig.savefig("results.png")
    np.savetxt("coeff.txt", min(ridge, key=lambda m: m.score(*test)).w)


if __name__ == "__main__":
    main()
