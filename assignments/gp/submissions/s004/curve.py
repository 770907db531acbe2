import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat


def kernel(a, b):
    return np.exp(-0.001 * (a.reshape(-1, 1) - b.reshape(1, -1)) ** 2)


data = loadmat("gp_data.mat")
pos, grid = data["pos"].astype(float), np.linspace(1, 200, 200)
gain = kernel(grid, pos) @ np.linalg.inv(kernel(pos, pos) + 0.1 * np.eye(pos.size))
post_mean = gain @ data["observed"].ravel()
post_var = np.diag(kernel(grid, grid) - gain @ kernel(pos, grid))
plt.errorbar(grid, post_mean, yerr=post_var)
plt.title("Posterior")
plt.show()
