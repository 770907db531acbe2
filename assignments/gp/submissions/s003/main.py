import numpy as np
import scipy.io as sio
from matplotlib import pyplot

f = sio.loadmat("gp_data.mat")
p = f["pos"].astype(int).flatten()
x = np.zeros(200)
x[p] = f["observed"].flatten()
S = np.fromfunction(lambda i, j: np.exp(-0.001 * (i - j) ** 2), (200, 200))
U = np.identity(200)[:, p]
C = 10 * np.identity(len(p))
new_S = S - S @ U @ np.linalg.inv(np.linalg.inv(C) + U.T @ S @ U) @ U.T @ S
estimate = new_S @ (U @ C @ U.T) @ x
pyplot.errorbar(np.arange(1, 201), estimate, np.sqrt(new_S.diagonal()))
pyplot.show()

a, b = 44, 3
print("(a) Bayes:", a / b)
print("(b) MAP:", (a - 1) / b)
print("(c) Bayes:", a / b * 2)
print("(d) MAP:", (a - 1) / b * 2)
