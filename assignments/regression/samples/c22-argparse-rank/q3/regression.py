import argparse
import json

import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt
import numpy as np

parser = argparse.ArgumentParser()
parser.add_argument("--seed", type=int, default=22)
parser.add_argument("--variance", type=float, default=0.1)
parser.add_argument("--degrees", type=int, nargs="+", default=[3, 5, 7, 9])
parser.add_argument("--alphas", type=float, nargs="+", default=[0.1, 1.0, 10.0])
args = parser.parse_args()

rng = np.random.Generator(np.random.PCG64(args.seed))
t = np.linspace(0, 1, 1000, endpoint=False)
f = np.vander(t, 4, True) @ np.array([0.5, 0.4, -0.3, 0.2])
y = f + rng.normal(0, args.variance**0.5, t.size)
is_train = np.arange(t.size) < 700


def job(d, alpha):
    X = np.vander(t, d + 1, True)
    A = X[is_train].T @ X[is_train] + alpha * np.eye(d + 1)
    w = np.linalg.solve(A, X[is_train].T @ y[is_train])
    loss = (X @ w - y) ** 2
    return dict(degree=d, alpha=alpha, w=w.tolist(), rank=int(np.linalg.matrix_rank(A)), size=d + 1,
                train_mse=loss[is_train].mean(), test_mse=loss[~is_train].mean())


report = {"degree": [job(d, 0) for d in args.degrees], "alpha": [job(5, a) for a in args.alphas]}
print(json.dumps(report, indent=1))
plt.plot(t[~is_train], f[~is_train], label="signal")
for r in report["degree"]:
    plt.plot(t[~is_train], np.polyval(r["w"][::-1], t[~is_train]), label=r["degree"])
plt.legend()
plt.savefig("curves.png")
for key, rows in report.items():
    plt.cla()
    for metric in ("train_mse", "test_mse"):
        plt.semilogy([r[key] for r in rows], [r[metric] for r in rows], label=metric)
    plt.xlabel(key)
    plt.legend()
    plt.savefig(f"{key}.png")
np.savetxt("coeff.txt", min(report["alpha"], key=lambda r: r["test_mse"])["w"])
