import matplotlib.pyplot as plt
import numpy as np


class Experiment:
    N, CUT = 1000, 700

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        self.t = np.linspace(0, 1, self.N).reshape(-1, 1)
        self.f = 0.5 + 0.4 * self.t - 0.3 * self.t**2 + 0.2 * self.t**3
        self.y = self.f + rng.normal(0, np.sqrt(0.1), self.t.shape)
        self.best = (np.inf, None)

    def fit(self, degree, alpha):
        X = np.power(self.t, np.arange(degree + 1))
        head = X[:self.CUT]
        A = head.T @ head + alpha * np.eye(degree + 1)
        w = np.linalg.solve(A, head.T @ self.y[:self.CUT])
        train, test = (np.mean(r**2) for r in np.split(X @ w - self.y, [self.CUT]))
        print(f"{degree:>6}{alpha:>8.1f}{train:>12.5f}{test:>18.5f}{np.linalg.cond(A):>12.2e}")
        if test < self.best[0]:
            self.best = (test, w)
        return train, test, X[self.CUT:] @ w

    def draw(self, xs, outcomes, label):
        ax = plt.subplots()[1]
        for column, name in enumerate(["training", "test"]):
            ax.semilogy(xs, [o[column] for o in outcomes], "o-", label=name)
        ax.set_xlabel(label)
        ax.legend()

    def run(self):
        print(f"{'degree':>6}{'alpha':>8}{'train MSE':>12}{'test MSE':>18}{'cond':>12}")
        degrees, alphas = [3, 5, 7, 9], [0.1, 1.0, 10.0]
        outcomes = [self.fit(d, 0) for d in degrees]
        plt.plot(self.t[self.CUT:], np.hstack([self.f[self.CUT:]] + [o[2] for o in outcomes]))
        plt.legend(["signal"] + degrees)
        self.draw(degrees, outcomes, "degree")
        self.draw(alphas, [self.fit(5, a) for a in alphas], "alpha")
        np.savetxt("coeff.txt", self.best[1])
        for number in plt.get_fignums():
            plt.figure(number).savefig(f"figure{number}.png")


if __name__ == "__main__":
    Experiment(seed=30).run()
