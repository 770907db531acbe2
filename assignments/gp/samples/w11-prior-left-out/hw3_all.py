import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat
from scipy.optimize import minimize_scalar
from scipy.stats import poisson


def part_one():
    d = loadmat("gp_data.mat")
    at = d["pos"][0].astype(int) - 1
    x = np.arange(1, 201)
    K = np.exp(-0.001 * (x - x[:, None]) ** 2)
    W = np.linalg.lstsq(K[at][:, at] + 0.1 * np.eye(at.size), K[at], rcond=None)[0].T
    plt.errorbar(x, W @ d["observed"][0], np.sqrt(np.diag(K - W @ K[at])))
    plt.show()


def part_two(counts):
    bayes = np.mean(counts)
    best = minimize_scalar(lambda r: -poisson.logpmf(counts, r).sum(), bounds=(1, 100), method="bounded").x
    print(f"Bayesian estimate, hour 3: {bayes:.2f}")
    print(f"MAP estimate, hour 3: {best:.2f}")
    print(f"Bayesian estimate, hours 3 and 4: {2 * bayes:.2f}")
    print(f"MAP estimate, hours 3 and 4: {2 * best:.2f}")


part_one()
part_two([20, 22])
