import numpy as np
from matplotlib import pyplot as plt
from scipy import io, stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

mat = io.loadmat("gp_data.mat")
X, y = mat["pos"].T.astype(float), mat["observed"].ravel()
# 1 / (2 l^2) = 0.001
gp = GaussianProcessRegressor(RBF(np.sqrt(500)), alpha=0.1, optimizer=None).fit(X, y)
grid = np.linspace(1, 200, 200)
m, s = gp.predict(grid[:, None], return_std=True)
fig, ax = plt.subplots()
ax.errorbar(grid, m, s, ecolor="lightgray", label="posterior")
ax.plot(X, y, "x", label="data")
ax.legend()
fig.savefig("gp.png")

for hours in (1, 2):
    predictive = stats.nbinom(44, 3 / (3 + hours))
    print("Bayesian estimate for %d h: %.2f" % (hours, predictive.mean()))
    print("MAP estimate for %d h: %d" % (hours, predictive.pmf(np.arange(200)).argmax()))
