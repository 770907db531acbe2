import numpy as np
from matplotlib import pyplot as plt
from scipy.linalg import solve

rs = np.random.RandomState(104)
x = np.linspace(0, 1, 1000)[:, None]
clean = 0.5 + 0.4 * x - 0.3 * x**2 + 0.2 * x**3
noisy = clean + np.sqrt(0.1) * rs.rand(1000, 1)
basis = x ** np.arange(10)
stats = {}

plt.plot(x[700:], clean[700:], "k--", label="signal")
for d in range(3, 10, 2):
    X, Z = basis[:700, :d + 1], basis[700:, :d + 1]
    w = solve(X.T @ X, X.T @ noisy[:700])
    stats[d] = [np.square(X @ w - noisy[:700]).mean(), np.square(Z @ w - noisy[700:]).mean()]
    print("degree %d: MSE %g / %g, cond %g" % (d, *stats[d], np.linalg.cond(X.T @ X)))
    plt.plot(x[700:], Z @ w, label=d)
plt.legend()
plt.savefig("a1.png")
plt.clf()
plt.semilogy(list(stats), list(stats.values()), label=["train", "test"])
plt.legend()
plt.savefig("a2.png")

X, Z = basis[:700, :6], basis[700:, :6]
stats, saved = {}, {}
for a in 0.1, 1.0, 10.0:
    K = X.T @ X + a * np.eye(6)
    w = saved[a] = solve(K, X.T @ noisy[:700])
    stats[a] = [np.square(X @ w - noisy[:700]).mean(), np.square(Z @ w - noisy[700:]).mean()]
    print("alpha %g: MSE %g / %g, cond %g" % (a, *stats[a], np.linalg.cond(K)))
plt.clf()
plt.semilogx(list(stats), list(stats.values()), label=["train", "test"])
plt.legend()
plt.savefig("b.png")
np.savetxt("coeff.txt", saved[min(stats, key=lambda a: stats[a][1])])
