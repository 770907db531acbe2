from functools import cache

import matplotlib.pyplot as plt
import numpy as np

# Samples are columns here, so H is the transpose of the usual design matrix.
noise = np.random.default_rng(32).normal(0, 0.1, (1, 1000))
t = np.linspace(0, 1, 1000)[None, :]
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + noise
n = round(0.7 * t.size)


@cache
def H(d):
    return np.vstack([t**k for k in range(d + 1)])


@cache
def w(d, a):
    A = H(d)[:, :n] @ H(d)[:, :n].T + a * np.eye(d + 1)
    print(f"cond for d={d}, alpha={a}: {np.linalg.norm(A, 2) * np.linalg.norm(np.linalg.inv(A), 2):.3e}")
    return np.linalg.solve(A, H(d)[:, :n] @ y[:, :n].T).T


def mse(d, a):
    e = (w(d, a) @ H(d) - y).ravel() ** 2
    return e[:n].mean(), e[n:].mean()


fig = plt.figure(figsize=(10, 8))
for i, d in enumerate((3, 5, 7, 9), start=1):
    ax = fig.add_subplot(3, 2, i, title=f"degree {d}")
    ax.scatter(t[0, n:], y[0, n:], s=3, color="0.7")
    ax.plot(t[0, n:], f[0, n:], "g", t[0, n:], (w(d, 0) @ H(d))[0, n:], "r")
for i, (axis, grid) in enumerate([(0, [(d, 0) for d in (3, 5, 7, 9)]), (1, [(5, a) for a in (0.1, 1, 10)])]):
    ax = fig.add_subplot(3, 2, 5 + i, xlabel=("degree", "alpha")[axis], yscale="log")
    ax.plot([g[axis] for g in grid], [mse(*g) for g in grid])
    ax.legend(["train", "test"])
    for g in grid:
        print(g, "train MSE %g, test MSE %g" % mse(*g))
fig.savefig("hw3.png")
np.savetxt("coeff.txt", w(*min(grid, key=lambda g: mse(*g)[1])).ravel())
