import numpy as np
import matplotlib.pyplot as plt

np.random.seed(129)
t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + np.random.normal(0, 0.1, 1000)

def attempt(d, alpha):
    X = np.vander(t, d + 1, increasing=True)
    A = X[:700].T @ X[:700] + alpha * np.eye(d + 1)
    w = np.linalg.solve(A, X[:700].T @ y[:700])
    err = (X @ w - y) ** 2
    print("d", d, "alpha", alpha, "train", err[:700].mean(), "test", err[700:].mean(), "cond", np.linalg.cond(A))
    print("w =", w)
    return err[:700].mean(), err[700:].mean(), X[700:] @ w

tr, te, curves = zip(*[attempt(d, 0) for d in [3, 5, 7, 9]])
for c in (f[700:],) + curves:
    plt.plot(t[700:], c)
plt.legend(["true", "3", "5", "7", "9"])
plt.savefig("1.png")
plt.figure()
plt.semilogy([3, 5, 7, 9], tr, [3, 5, 7, 9], te)
plt.legend(["train", "test"])
plt.savefig("2.png")

tr, te, curves = zip(*[attempt(5, a) for a in [0.1, 1, 10]])
plt.figure()
plt.semilogx([0.1, 1, 10], tr, [0.1, 1, 10], te)
plt.legend(["train", "test"])
plt.savefig("3.png")

w = np.array([0.48334393, 0.34901672, -0.0605915, -0.05053452, 0.01104837, 0.04891556])
np.savetxt("coeff.txt", w)
