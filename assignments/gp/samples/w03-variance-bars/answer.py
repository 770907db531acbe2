from scipy.io import loadmat
import numpy as np
import matplotlib.pyplot as plt


def woodbury(S, U, C, V):
    return S - S @ U @ np.linalg.solve(np.linalg.inv(C) + V @ S @ U, V @ S)


d = loadmat("gp_data.mat")
pos = d["pos"].astype(int).ravel()
S = np.array([[np.exp(-0.001 * (i - j) ** 2) for j in range(200)] for i in range(200)])
U = np.identity(200)[:, pos - 1]
C = 10 * np.identity(pos.size)
post = woodbury(S, U, C, U.T)
means = post @ U @ C @ d["observed"].ravel()
variances = post.diagonal()
print(np.column_stack([means, variances]).round(4))
plt.errorbar(np.arange(1, 201), means, yerr=variances)
plt.title("Posterior estimate")
plt.savefig("result.png")

shape, rate = 44, 3
print("a) Bayesian, 1 hour:", shape / rate)
print("b) MAP, 1 hour:", int((shape - 1) / rate))
print("c) Bayesian, 2 hours:", shape * 2 / rate)
print("d) MAP, 2 hours:", int((shape - 1) * 2 / rate))
