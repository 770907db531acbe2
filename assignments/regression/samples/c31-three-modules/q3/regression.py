import numpy as np
from scipy.linalg import lu, solve_triangular

from charts import lines
from dataset import load

(t, _, y), (t_new, f_new, y_new) = load()


def model(d, alpha):
    X = np.vander(t, d + 1, increasing=True)
    A = X.T @ X + alpha * np.eye(d + 1)
    P, L, U = lu(A)
    w = solve_triangular(U, solve_triangular(L, P.T @ X.T @ y, lower=True))
    new = np.vander(t_new, d + 1, increasing=True) @ w
    train, test = np.mean((X @ w - y) ** 2), np.mean((new - y_new) ** 2)
    print(f"d={d}; alpha={alpha}; train={train:.3g}; test={test:.3g}; cond={np.linalg.cond(A):,.0f}")
    return w, new, train, test


degrees, alphas = (3, 5, 7, 9), (0.1, 1.0, 10.0)
_, curves, train, test = zip(*(model(d, 0) for d in degrees))
lines(t_new, {"signal": f_new, **dict(zip(degrees, curves))}, "t", "fit")
lines(degrees, {"train": train, "test": test}, "degree", "MSE")
ws, _, train, test = zip(*(model(5, a) for a in alphas))
lines(alphas, {"train": train, "test": test}, "alpha", "MSE")
np.savetxt("coeff.txt", ws[test.index(min(test))])
