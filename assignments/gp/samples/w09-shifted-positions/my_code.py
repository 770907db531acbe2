import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat

content = loadmat("gp_data.mat")
train_x = content["pos"].ravel().astype(float) - 1
train_y = content["observed"].ravel()
test_x = np.linspace(1, 200, num=200)

K_train = np.exp(-0.001 * np.subtract.outer(train_x, train_x) ** 2)
K_cross = np.exp(-0.001 * np.subtract.outer(test_x, train_x) ** 2)
K_inv = np.linalg.inv(K_train + 0.1 * np.eye(train_x.size))
test_mean = K_cross @ K_inv @ train_y
test_var = np.array([1 - row @ K_inv @ row for row in K_cross])
plt.errorbar(test_x, test_mean, yerr=np.sqrt(test_var), fmt="-", ecolor="c")
plt.ylabel("estimate")
plt.savefig("plot.jpg")

total, hours = 20 + 22, 2
bayes, mode = (total + 2) / (hours + 1), (total + 1) / (hours + 1)
print(f"One hour:  Bayesian = {bayes:.4f}, MAP = {mode:.4f}")
print(f"Two hours: Bayesian = {bayes * 2:.4f}, MAP = {mode * 2:.4f}")
