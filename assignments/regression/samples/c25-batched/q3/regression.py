import matplotlib.pyplot as plt
import numpy as np

np.set_printoptions(precision=10)
rng = np.random.default_rng(25)
t = rng.random(1000)
V = t[:, np.newaxis] ** np.arange(10)
f = V[:, :4] @ [0.5, 0.4, -0.3, 0.2]
y = f + 0.1 * rng.normal(size=1000)
X = V[:700]

# One column of weights per model, padded with zeros.
degrees = np.array([3, 5, 7, 9])
W = np.zeros((10, 4))
kappa = np.empty(4)
for j, n in enumerate(degrees + 1):
    G = X[:, :n].T @ X[:, :n]
    W[:n, j] = np.linalg.solve(G, X[:, :n].T @ y[:700])
    kappa[j] = np.linalg.cond(G, np.inf)
Ea = (V @ W - y[:, None]) ** 2

# The three ridge systems go through one stacked solve.
alphas = np.logspace(-1, 1, 3)
stack = X[:, :6].T @ X[:, :6] + alphas[:, None, None] * np.eye(6)
Wr = np.linalg.solve(stack, (X[:, :6].T @ y[:700])[None, :, None])[..., 0]
Eb = (V[:, :6] @ Wr.T - y[:, None]) ** 2
np.savetxt("coeff.txt", Wr[Eb[700:].mean(0).argmin()])

fig, axs = plt.subplots(ncols=3, figsize=(13, 4))
o = np.argsort(t[700:]) + 700
axs[0].plot(t[o], np.c_[f[o], V[o] @ W])
axs[0].legend(["f", *map(str, degrees)])
for ax, name, xs, E, k in zip(axs[1:], ["degree", "alpha"], [degrees, alphas], [Ea, Eb], [kappa, np.linalg.cond(stack)]):
    print(name, xs, "\ntrain MSE", E[:700].mean(0), "\ntest MSE", E[700:].mean(0), "\ncond", k)
    ax.plot(xs, E[:700].mean(0), xs, E[700:].mean(0))
    ax.legend(["train", "test"])
    ax.set_xlabel(name)
fig.savefig("results.png")
