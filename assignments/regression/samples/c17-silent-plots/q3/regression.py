"""All results go into one figure; the terminal stays quiet."""
import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(170)
t = rng.random(1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + np.sqrt(0.1) * rng.standard_normal(1000)
fig, ax = plt.subplot_mosaic([["fit", "fit"], ["degree", "alpha"], ["cond degree", "cond alpha"]],
                             figsize=(9, 10), layout="constrained")
ax["fit"].plot(t[700:], f[700:], "k+", label="true")


def study(name, xs, degrees, penalties):
    weights, train, test, kappa = [], [], [], []
    for d, penalty in zip(degrees, penalties):
        X = t.reshape(-1, 1) ** range(d + 1)
        A = np.einsum("ni,nj->ij", X[:700], X[:700]) + penalty * np.eye(d + 1)
        w = np.linalg.solve(A, np.einsum("ni,n->i", X[:700], y[:700]))
        weights.append(w)
        train.append(np.average((X[:700] @ w - y[:700]) ** 2))
        test.append(np.average((X[700:] @ w - y[700:]) ** 2))
        kappa.append(np.linalg.cond(A))
        if name == "degree":
            ax["fit"].plot(t[700:], X[700:] @ w, ".", label=f"degree {d}")
    ax[name].plot(xs, train, "o-", label="train")
    ax[name].plot(xs, test, "o-", label="test")
    ax[name].set(xlabel=name, ylabel="MSE")
    ax[name].legend()
    ax["cond " + name].semilogy(xs, kappa, "d-")
    ax["cond " + name].set(xlabel=name, ylabel="condition number")
    return weights[test.index(min(test))]


study("degree", [3, 5, 7, 9], [3, 5, 7, 9], [0] * 4)
np.savetxt("coeff.txt", study("alpha", [0.1, 1, 10], [5] * 3, [0.1, 1, 10]))
ax["fit"].legend()
fig.savefig("summary.png")
