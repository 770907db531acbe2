import numpy as np
import scipy.io as sio
import matplotlib.pyplot as plt

mat = sio.loadmat('gp_data.mat')
ind = mat['pos'][0].astype(int) - 1
z = mat['observed'][0]
sigma = np.sqrt(0.1)
r = np.arange(200)
K = np.exp(-0.001 * (r.reshape(-1, 1) - r) ** 2)
M = np.linalg.inv(K[ind][:, ind] + sigma * np.eye(len(ind)))
mu = K[:, ind].dot(M).dot(z)
variance = np.diag(K - K[:, ind].dot(M).dot(K[ind]))
plt.errorbar(r + 1, mu, yerr=np.sqrt(variance), ecolor='orange')
plt.scatter(ind + 1, z)
plt.show()

a_post, b_post = 2 + 42, 1 + 2
for name, val in [('Bayes 3rd hour', a_post / b_post), ('MAP 3rd hour', (a_post - 1) / b_post),
                  ('Bayes 3rd+4th', 2 * a_post / b_post), ('MAP 3rd+4th', 2 * (a_post - 1) / b_post)]:
    print(name, '=', round(val, 3))
