import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(8)
t = rng.uniform(0, 1, 1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + rng.normal(0, 0.1, 1000)
phi = lambda x, d: np.power.outer(x, np.arange(d + 1))
gram = lambda d, a: phi(t, d).T @ phi(t, d) + a * np.eye(d + 1)
weights = lambda d, a=0: np.linalg.solve(gram(d, a), phi(t, d).T @ y)
error = lambda w, rows: np.mean((phi(t[rows], len(w) - 1) @ w - y[rows]) ** 2)
parts = {"train": slice(700), "test": slice(700, 1000)}

ls = {d: weights(d) for d in (3, 5, 7, 9)}
ridge = {a: weights(5, a) for a in (0.1, 1, 10)}
print("cond:", [np.linalg.cond(gram(d, 0)) for d in ls], [np.linalg.cond(gram(5, a)) for a in ridge])
fig, axes = plt.subplots(3, figsize=(6, 9))
axes[0].plot(t[700:], f[700:], "k,")
[axes[0].plot(t[700:], phi(t[700:], d) @ w, ",") for d, w in ls.items()]
for ax, models in zip(axes[1:], (ls, ridge)):
    for name, rows in parts.items():
        ax.plot(list(models), [error(w, rows) for w in models.values()], label=name)
fig.savefig("all.png")
np.savetxt("coeff.txt", min(ridge.values(), key=lambda w: error(w, parts["test"])))
