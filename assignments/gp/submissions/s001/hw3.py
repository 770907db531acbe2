import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat
from scipy.linalg import cho_factor, cho_solve

mat = loadmat("gp_data.mat", squeeze_me=True)
seen, y = mat["pos"].astype(int) - 1, mat["observed"]
t = np.arange(200)
K = np.exp(-0.001 * np.subtract.outer(t, t) ** 2)
factor = cho_factor(K[np.ix_(seen, seen)] + 0.1 * np.eye(y.size))
mu = K[:, seen] @ cho_solve(factor, y)
sd = np.sqrt(1 - np.einsum("ij,ji->i", K[:, seen], cho_solve(factor, K[seen])))

plt.fill_between(t + 1, mu - sd, mu + sd, alpha=0.3, label="one standard deviation")
plt.plot(t + 1, mu, label="mean")
plt.scatter(seen + 1, y, color="black")
plt.legend()
plt.savefig("posterior.png")
