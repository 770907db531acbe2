import matplotlib.pyplot as plt
import numpy as np


def wiener(X, y, alpha):
    n, p = X.shape
    R = X.T @ X / n + alpha * np.eye(p)
    return np.linalg.solve(R, X.T @ y / n), np.linalg.cond(R)


def sweep(t, y, degrees, alphas):
    table = []
    for d in degrees:
        X, Z = np.vsplit(np.vander(t, d + 1, increasing=True), [700])
        for alpha in alphas:
            w, kappa = wiener(X, y[:700], alpha)
            table.append((np.mean((X @ w - y[:700])**2), np.mean((Z @ w - y[700:])**2), w, Z @ w))
            print(f"d {d} alpha {alpha} train {table[-1][0]:.5f} test {table[-1][1]:.5f} cond {kappa:.3e}")
    return zip(*table)


t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + np.random.RandomState(121).randn(1000) * 0.1
fig, (one, two, three) = plt.subplots(1, 3, figsize=(12, 3))
train, test, _, curves = sweep(t, y, [3, 5, 7, 9], [0])
one.plot(t[700:], np.transpose([f[700:], *curves]))
one.legend(["true", 3, 5, 7, 9])
two.semilogy([3, 5, 7, 9], np.c_[train, test])
two.legend(["train", "test"], title="MSE vs degree")
train, test, ws, _ = sweep(t, y, [5], [0.1, 1, 10])
three.semilogx([0.1, 1, 10], np.c_[train, test])
three.legend(["train", "test"], title="MSE vs alpha")
fig.savefig("q3.png")
np.savetxt("coeff.txt", ws[np.argmin(test)])
