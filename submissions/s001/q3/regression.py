import numpy as np
import matplotlib.pyplot as plt
np.random.seed(42)
t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4*t - 0.3*t**2 + 0.2*t**3
y = f + np.random.normal(0, np.sqrt(0.1), 1000)
tr, te, ytr, yte = t[:700], t[700:], y[:700], y[700:]
def design(t, d): return np.vander(t, d+1, increasing=True)
a, b = [], []
plt.figure(figsize=(10, 6))
plt.scatter(te, yte, s=5, alpha=.3, label="test data")
plt.plot(te, f[700:], "k--", label="true")
for d in [3, 5, 7, 9]:
    X = design(tr, d)
    w = np.linalg.solve(X.T @ X, X.T @ ytr)
    a.append(np.mean((X @ w - ytr)**2)); b.append(np.mean((design(te, d) @ w - yte)**2))
    print(f"d={d} cond={np.linalg.cond(X.T @ X):.3e} train={a[-1]:.6f} test={b[-1]:.6f}")
    plt.plot(te, design(te, d) @ w, label=f"degree {d}")
plt.xlabel("t"); plt.ylabel("y"); plt.title("Fits"); plt.legend(); plt.grid(True); plt.tight_layout(); plt.savefig("fits.png", dpi=150)
plt.figure()
plt.semilogy([3, 5, 7, 9], a, "o-", label="train"); plt.semilogy([3, 5, 7, 9], b, "s-", label="test")
plt.xlabel("degree"); plt.ylabel("MSE"); plt.title("MSE vs degree"); plt.legend(); plt.grid(True); plt.tight_layout(); plt.savefig("deg.png", dpi=150)
X = design(tr, 5); a, b, ws = [], [], []
for al in [0.1, 1.0, 10.0]:
    A = X.T @ X + al*np.eye(6)
    w = np.linalg.solve(A, X.T @ ytr); ws.append(w)
    a.append(np.mean((X @ w - ytr)**2)); b.append(np.mean((design(te, 5) @ w - yte)**2))
    print(f"alpha={al} cond={np.linalg.cond(A):.3e} train={a[-1]:.6f} test={b[-1]:.6f}")
plt.figure()
plt.semilogx([.1, 1, 10], a, "o-", label="train"); plt.semilogx([.1, 1, 10], b, "s-", label="test")
plt.xlabel(r"$\alpha$"); plt.ylabel("MSE"); plt.title("MSE vs alpha"); plt.legend(); plt.grid(True); plt.tight_layout(); plt.savefig("al.png", dpi=150)
np.savetxt("coeff.txt", ws[int(np.argmin(b))])
