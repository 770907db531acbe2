import numpy as np
import matplotlib.pyplot as plt

rng = np.random.default_rng(117)
t = rng.uniform(0, 1, 1000)
f = 0.5 + 0.4*t - 0.3*t**2 + 0.2*t**3
y = f + rng.normal(0, np.sqrt(0.1), 1000)

def both_mse(X, w):
    e = (X @ w - y)**2
    return e[:700].mean(), e[700:].mean()

plt.scatter(t[700:], f[700:], c="k", label="signal")
errs = []
for d in (3, 5, 7, 9):
    X = np.vander(t, d + 1, True)
    XtX, Xty = X[:700].T @ X[:700], X[:700].T @ y[:700]
    w = np.linalg.solve(XtX, Xty)
    errs.append(both_mse(X, w))
    print("degree", d, "MSE", *errs[-1], "cond", np.linalg.cond(XtX))
    plt.scatter(t[700:], X[700:] @ w, s=4, label=d)
plt.legend()
plt.figure()
plt.plot((3, 5, 7, 9), errs)
plt.legend(["train", "test"])

X = np.vander(t, 6, True)
XtX, Xty = X[:700].T @ X[:700], X[:700].T @ y[:700]
errs, best = [], None
for alpha in (0.1, 1.0, 10.0):
    A = XtX + alpha*np.eye(6)
    w = np.linalg.solve(XtX, Xty)
    errs.append(both_mse(X, w))
    print("alpha", alpha, "MSE", *errs[-1], "cond", np.linalg.cond(A))
    if best is None or errs[-1][1] < best[0]:
        best = errs[-1][1], w
plt.figure()
plt.semilogx((0.1, 1.0, 10.0), errs)
plt.legend(["train", "test"])
plt.show()
np.savetxt("coeff.txt", best[1])
