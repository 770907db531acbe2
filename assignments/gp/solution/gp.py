"""Gaussian-process regression by the Woodbury identity, and the department store."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat

data = loadmat("gp_data.mat")
pos = data["pos"].ravel().astype(int)
observed = data["observed"].ravel()

noise = 0.1
grid = np.arange(1, 201)
prior = np.exp(-0.001 * (grid[:, None] - grid) ** 2)
U = np.eye(200)[:, pos - 1]
C = np.eye(len(pos)) / noise
V = U.T
covariance = prior - prior @ U @ np.linalg.solve(np.linalg.inv(C) + V @ prior @ U, V @ prior)
mean = covariance @ U @ C @ observed
variance = np.diag(covariance)

plt.errorbar(grid, mean, yerr=np.sqrt(variance), label="posterior mean")
plt.plot(pos, observed, "o", label="observations")
plt.legend()
plt.show()

shape, rate = 2 + 20 + 22, 1 + 2
print(f"Bayesian estimate, third hour: {shape / rate:.4f}")
print(f"MAP estimate, third hour: {(shape - 1) / rate:.4f}")
print(f"Bayesian estimate, third and fourth hours: {2 * shape / rate:.4f}")
print(f"MAP estimate, third and fourth hours: {2 * (shape - 1) / rate:.4f}")
