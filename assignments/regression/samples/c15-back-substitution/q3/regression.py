import numpy as np
import matplotlib.pyplot as plt


def eliminate(A, b):
    U, c = A.copy(), b.copy()
    for i in range(len(c) - 1):
        factors = U[i + 1:, i] / U[i, i]
        U[i + 1:] -= np.outer(factors, U[i])
        c[i + 1:] -= factors * c[i]
    return U, c


def back_substitute(U, c):
    x = np.zeros_like(c)
    for i in range(len(c) - 1, -1, -1):
        x[i] = (c[i] - U[i, i + 1:] @ x[i + 1:]) / U[i, i]
    return x


rng = np.random.default_rng(15)
t = np.linspace(0.0, 1.0, num=1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + rng.normal(0.0, np.sqrt(0.1), 1000)
table, coeffs = [], []
plt.subplot(131, xlabel="t")
plt.plot(t[700:], f[700:], "k", label="true")
for d, alpha in zip([3, 5, 7, 9, 5, 5, 5], [0, 0, 0, 0, 0.1, 1, 10]):
    X = np.stack([t**j for j in range(d + 1)], axis=1)
    A = X[:700].T @ X[:700] + alpha * np.eye(d + 1)
    w = back_substitute(*eliminate(A, X[:700].T @ y[:700]))
    fitted = X @ w
    table.append([d, alpha, np.mean((fitted - y)[:700]**2), np.mean((fitted - y)[700:]**2), np.linalg.cond(A)])
    coeffs.append(w)
    if not alpha:
        plt.plot(t[700:], fitted[700:], label=f"d={d}")
plt.legend()
table = np.array(table)
print("degree, alpha, train MSE, test MSE, cond\n", table)
plt.subplot(132, xlabel="degree", yscale="log")
plt.plot(table[:4, 0], table[:4, 2:4])
plt.legend(["train", "test"])
plt.subplot(133, xlabel="alpha", xscale="log")
plt.plot(table[4:, 1], table[4:, 2:4])
plt.legend(["train", "test"])
plt.savefig("all.png")
np.savetxt("coeff.txt", coeffs[4 + table[4:, 3].argmin()])
