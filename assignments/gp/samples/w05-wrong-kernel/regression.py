import numpy as np
import matplotlib.pyplot as plt
from scipy import io, linalg


def cov(u, v, lam=0.001):
    return np.exp(-0.5 * lam * (u[:, np.newaxis] - v[np.newaxis, :]) ** 2)


def predict(x_new, x, y, noise=0.1):
    lu = linalg.lu_factor(cov(x, x) + noise * np.eye(len(x)))
    k = cov(x, x_new)
    return k.T @ linalg.lu_solve(lu, y), np.diag(cov(x_new, x_new) - k.T @ linalg.lu_solve(lu, k))


file = io.loadmat("gp_data.mat")
x_new = np.arange(1.0, 201.0)
mean, var = predict(x_new, file["pos"][0].astype(float), file["observed"][0])
plt.figure(figsize=(10, 4))
plt.errorbar(x_new, mean, np.sqrt(var), linewidth=0.8)
plt.show()
