import numpy as np
from numpy.linalg import inv
from scipy.io import loadmat
from scipy.spatial.distance import cdist
import matplotlib.pyplot as plt

N, LAMBDA, NOISE_VAR, JITTER = 200, 0.001, 0.1, 1e-6

D = loadmat("gp_data.mat", squeeze_me=True)
loc = np.atleast_1d(D["pos"]).astype(int)
pts = np.arange(1.0, N + 1).reshape(N, 1)
prior_precision = inv(np.exp(-LAMBDA * cdist(pts, pts, "sqeuclidean")) + JITTER * np.eye(N))
obs_precision = np.zeros((N, N))
obs_precision[loc - 1, loc - 1] = 1 / NOISE_VAR
x = np.zeros((N, 1))
x[loc - 1, 0] = D["observed"]
post_cov = inv(prior_precision + obs_precision)
post_mean = post_cov @ obs_precision @ x
plt.errorbar(pts[:, 0], post_mean[:, 0], yerr=np.sqrt(np.diag(post_cov)), fmt=".", ms=2)
plt.xlabel("position")
plt.show()

A, B = 44, 3  # posterior shape and rate
print("Q1 (Bayes, 1h) = {:.4f}\nQ2 (MAP, 1h) = {:.4f}".format(A / B, (A - 1) / B))
# twice the rate is Gamma(A, B/2)
print("Q3 (Bayes, 2h) = {:.4f}\nQ4 (MAP, 2h) = {:.4f}".format(A / (B / 2), (A - 1) / (B / 2)))
