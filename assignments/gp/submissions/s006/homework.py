import numpy as np
from scipy.io import loadmat

print("Bayesian, hour 3 =", round(44 / 3, 2))
print("MAP, hour 3 =", round(43 / 3, 2))

data = loadmat("gp_data.mat")
prior = np.exp(-0.001 * (np.arange(200)[:, None] - np.arange(200)) ** 2)
rows = prior[data["positions"] - 1]
