import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat

sigma = 0.1
contents = loadmat("gp_data.mat")
index = np.arange(200)
mean, cov = np.zeros(200), np.exp(-0.001 * (index[:, None] - index) ** 2)
for where, value in zip(contents["pos"].flat, contents["observed"].flat):
    k = int(where) - 1
    step = cov[k] / (cov[k, k] + sigma**2)
    mean, cov = mean + step * (value - mean[k]), cov - np.outer(step, cov[k])
plt.errorbar(index + 1, mean, np.diag(cov) ** 0.5)
plt.show()

total, hours = 20 + 22, 2
print("Bayesian estimate for the third hour:", total / hours)
print("MAP estimate for the third hour:", (total - 1) / hours)
print("Bayesian estimate for two hours:", 2 * total / hours)
print("MAP estimate for two hours:", 2 * (total - 1) / hours)
