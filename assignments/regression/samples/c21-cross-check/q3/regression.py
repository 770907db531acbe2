import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import Ridge

rng = np.random.default_rng(21)
t_all = rng.uniform(size=1000)
f_all = 0.5 + 0.4 * t_all - 0.3 * t_all**2 + 0.2 * t_all**3
y_all = f_all + rng.normal(size=1000) / np.sqrt(10)
t, u, y, v = t_all[:700], t_all[700:], y_all[:700], y_all[700:]


def own_fit(d, alpha):
    X = np.vander(t, d + 1, increasing=True)
    A = X.T @ X + alpha * np.eye(d + 1)
    w = np.linalg.solve(A, X.T @ y)
    if alpha:
        reference = Ridge(alpha=alpha, fit_intercept=False).fit(X, y).coef_
    else:
        reference = np.polyfit(t, y, d)[::-1]
    print(f"d={d}, alpha={alpha}: cond {np.linalg.cond(A):.3e}, gap to library {abs(w - reference).max():.1e}")
    return np.polynomial.Polynomial(w)


def compare(polys, xlabel):
    train = [np.mean((p(t) - y) ** 2) for p in polys.values()]
    test = [np.mean((p(u) - v) ** 2) for p in polys.values()]
    print(xlabel, list(polys), "train MSE", np.round(train, 5), "test MSE", np.round(test, 5))
    ax = plt.figure().add_subplot(xlabel=xlabel, ylabel="MSE")
    ax.plot(list(polys), train, label="train")
    ax.plot(list(polys), test, label="test")
    ax.legend()
    return list(polys.values())[np.argmin(test)]


fits = {d: own_fit(d, 0) for d in (3, 5, 7, 9)}
plt.plot(u, f_all[700:], "ko", label="truth")
for d, p in fits.items():
    plt.plot(u, p(u), ".", label=f"d={d}")
plt.legend()
compare(fits, "degree")
np.savetxt("coeff.txt", compare({a: own_fit(5, a) for a in (0.1, 1.0, 10.0)}, "alpha").coef)
plt.show()
