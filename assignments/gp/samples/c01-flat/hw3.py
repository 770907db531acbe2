import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat

data = loadmat('gp_data.mat')
pos = data['pos'].flatten().astype(int)
obs = data['observed'].flatten()
n = len(pos)
Sigma = np.zeros((200, 200))
for i in range(200):
    for j in range(200):
        Sigma[i, j] = np.exp(-0.001*(i-j)**2)
U = np.zeros((200, n))
for k in range(n):
    U[pos[k]-1, k] = 1
V = U.T
C = np.eye(n)/0.1
cov = Sigma - Sigma @ U @ np.linalg.inv(np.linalg.inv(C) + V @ Sigma @ U) @ V @ Sigma
mean = cov @ U @ C @ V @ (U @ obs)
var = np.diag(cov)
print('means', mean)
print('variances', var)
plt.errorbar(range(1, 201), mean, yerr=np.sqrt(var))
plt.plot(pos, obs, 'ro')
plt.show()

a = 2 + 20 + 22
b = 1 + 2
print('Bayesian, third hour:', a/b)
print('MAP, third hour:', (a-1)/b)
print('Bayesian, two hours:', 2*a/b)
print('MAP, two hours:', 2*(a-1)/b)
