import numpy as np
import matplotlib.pyplot as plt

np.random.seed(101)
t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4*t + 0.3*t**2 + 0.2*t**3
y = f + np.random.normal(0, 0.1, 1000)

def fit(d, a):
    X = np.vander(t, d + 1, increasing=True)
    G = X[:700].T @ X[:700] + a*np.eye(d + 1)
    w = np.linalg.solve(G, X[:700].T @ y[:700])
    p = X @ w
    tr, te = np.mean((p - y)[:700]**2), np.mean((p - y)[700:]**2)
    print(f"d={d} alpha={a} train={tr:.5f} test={te:.5f} cond={np.linalg.cond(G):.2e}")
    return w, p, tr, te

A = [fit(d, 0) for d in (3, 5, 7, 9)]
plt.plot(t[700:], f[700:], "k", label="true")
for w, p, _, _ in A:
    plt.plot(t[700:], p[700:], label=f"d={len(w) - 1}")
plt.legend()

plt.figure()
plt.semilogy([3, 5, 7, 9], [r[2:] for r in A])
plt.xlabel("degree")
plt.legend(["train", "test"])

B = [fit(5, a) for a in (0.1, 1, 10)]
plt.figure()
plt.semilogx([0.1, 1, 10], [r[2:] for r in B])
plt.xlabel("alpha")
plt.legend(["train", "test"])
plt.show()
np.savetxt("coeff.txt", min(B, key=lambda r: r[3])[0])
