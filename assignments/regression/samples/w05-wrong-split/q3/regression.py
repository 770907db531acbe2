import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(105)
t = np.linspace(0, 1, 1000)
f = np.polyval([0.2, -0.3, 0.4, 0.5], t)
y = f + rng.normal(0, 0.1**0.5, len(t))
cut = int(0.8 * len(t))


class Fit:
    def __init__(self, d, alpha=0):
        X, Z = np.split(np.vander(t, d + 1, True), [cut])
        A = X.T @ X + alpha * np.eye(d + 1)
        self.w = np.linalg.solve(A, X.T @ y[:cut])
        self.curve = Z @ self.w
        self.train = np.mean((X @ self.w - y[:cut]) ** 2)
        self.test = np.mean((self.curve - y[cut:]) ** 2)
        print(d, alpha, "train", self.train, "test", self.test, "cond", np.linalg.cond(A))


plain = {d: Fit(d) for d in (3, 5, 7, 9)}
ridge = {a: Fit(5, a) for a in (0.1, 1.0, 10.0)}
plt.plot(t[cut:], f[cut:], label="f")
for d, m in plain.items():
    plt.plot(t[cut:], m.curve, label=f"d={d}")
plt.legend()
for name, group in ("degree", plain), ("alpha", ridge):
    plt.figure()
    plt.semilogy(list(group), [m.train for m in group.values()], label="train")
    plt.semilogy(list(group), [m.test for m in group.values()], label="test")
    plt.xlabel(name)
    plt.legend()
plt.show()
np.savetxt("coeff.txt", min(ridge.values(), key=lambda m: m.test).w)
