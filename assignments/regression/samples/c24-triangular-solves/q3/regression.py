from collections import namedtuple

import numpy as np
import pylab
from scipy.linalg import solve_triangular, svdvals
from scipy.stats import norm

Fit = namedtuple("Fit", "test train w curve")
np.random.seed(24)
t = np.sort(np.random.rand(1000))
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + norm.rvs(scale=np.sqrt(0.1), size=1000)
idx = np.random.permutation(1000)
fit_on, held = idx[:700], np.sort(idx[700:])


def cholesky_fit(d, alpha=0):
    X = np.array([t**k for k in range(d + 1)]).T
    A = X[fit_on].T @ X[fit_on] + alpha * np.eye(d + 1)
    L = np.linalg.cholesky(A)
    z = solve_triangular(L, X[fit_on].T @ y[fit_on], lower=True)
    w = solve_triangular(L.T, z)
    e = X @ w - y
    result = Fit(e[held] @ e[held] / 300, e[fit_on] @ e[fit_on] / 700, w, X[held] @ w)
    s = svdvals(A)
    print(f"{d} {alpha:5} train {result.train:.12f} test {result.test:.12f} log10(cond) {np.log10(s[0] / s[-1]):.2f}")
    return result


def show(xs, fits, label):
    pylab.figure()
    pylab.scatter(xs, [r.train for r in fits], label="train")
    pylab.scatter(xs, [r.test for r in fits], label="test")
    pylab.xlabel(label)
    pylab.legend()


plain = list(map(cholesky_fit, [3, 5, 7, 9]))
pylab.plot(t[held], np.column_stack([f[held]] + [r.curve for r in plain]))
pylab.legend(["true", "3", "5", "7", "9"])
show([3, 5, 7, 9], plain, "degree")
shrunk = [cholesky_fit(5, a) for a in [0.1, 1, 10]]
show([0.1, 1, 10], shrunk, "alpha")
np.savetxt("coeff.txt", min(shrunk).w)
pylab.show()
