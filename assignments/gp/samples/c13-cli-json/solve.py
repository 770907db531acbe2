import argparse
import json

import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat


def regress(path: str, lam: float, noise: float):
    mat = loadmat(path)
    pos, obs = (mat[key].reshape(-1).astype(float) for key in ("pos", "observed"))
    both = np.concatenate([pos, np.arange(1, 201)])
    joint, n = np.exp(-lam * np.square(both[:, None] - both)), len(pos)
    eigval, eigvec = np.linalg.eigh(joint[:n, :n])
    rotated = joint[n:, :n] @ eigvec
    return both[n:], rotated @ (obs @ eigvec / (eigval + noise)), 1 - rotated**2 @ (1 / (eigval + noise))


def store(counts, a=2, b=1):
    a, b = a + sum(counts), b + len(counts)
    return {f"{name}_{h}h": round(h * top / b, 4) for h in (1, 2) for name, top in (("bayes", a), ("map", a - 1))}


if __name__ == "__main__":
    cli = argparse.ArgumentParser()
    cli.add_argument("--data", default="gp_data.mat")
    cli.add_argument("--lam", type=float, default=0.001)
    cli.add_argument("--noise", type=float, default=0.1)
    args = cli.parse_args()
    x, mean, var = regress(args.data, args.lam, args.noise)
    plt.plot(x, mean, "k")
    plt.fill_between(x, mean + np.sqrt(var), mean - np.sqrt(var), color="gold")
    plt.savefig("estimate.png", dpi=120)
    print(json.dumps(store([20, 22]), indent=2))
