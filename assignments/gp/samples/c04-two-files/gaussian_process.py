import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat
from scipy.linalg import cho_factor, cho_solve, toeplitz


def posterior(idx, values, size=200, lam=0.001, noise=0.1):
    prior = toeplitz(np.exp(-lam * np.arange(size) ** 2))
    factor = cho_factor(prior[np.ix_(idx, idx)] + noise * np.identity(len(idx)))
    cross = prior[:, idx]
    return cross @ cho_solve(factor, values), prior - cross @ cho_solve(factor, cross.T)


def main():
    d = loadmat("gp_data.mat")
    idx, values = d["pos"].ravel().astype(int) - 1, d["observed"].ravel()
    mean, cov = posterior(idx, values)
    for i in range(0, 200, 20):
        print(f"x={i + 1:3d}  mean={mean[i]: .4f}  var={cov[i, i]:.4f}")
    plt.errorbar(np.arange(200) + 1, mean, cov.diagonal() ** 0.5, elinewidth=0.5)
    plt.scatter(idx + 1, values, color="crimson", zorder=3)
    plt.show()


if __name__ == "__main__":
    main()
