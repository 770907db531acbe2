from statistics import mean
import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat
from helpers import all_splits, error_rate, residual, solve

if __name__ == "__main__":
    cloud = np.loadtxt("sdata.csv", delimiter=",")
    b = cloud.mean(axis=0)
    u, s, vt = np.linalg.svd(cloud - b, full_matrices=False)
    weights = u * s
    fits = [weights[:, :k] @ vt[:k] + b for k in (1, 2)]
    print(f"{b=}\n{vt[0]=}\n{vt[1]=}")
    print("squared errors:", [round(float(np.sum((cloud - f) ** 2)), 3) for f in fits])
    axes = plt.figure().subplots(1, 2, subplot_kw={"projection": "3d"})
    axes[0].scatter(*(cloud - b).T, s=1)
    for v in vt[:2]:
        axes[0].plot(*np.outer(v, [0, 5]), color="k")
    axes[1].scatter(*cloud.T, s=1, color="r")
    axes[1].scatter(*fits[1].T, s=1, color="b")
    plt.show()

    mat = loadmat("face_emotion_data.mat")
    for name, grid in {"rank": range(1, 10), "lam": (0, 0.5, 1, 2, 4, 8, 16)}.items():
        rates = []
        for train, held_a, held_b in all_splits(mat["X"], mat["y"].ravel()):
            w = min((solve(train, **{name: g}) for g in grid), key=lambda w: residual(w, held_a))
            rates.append(error_rate(w, held_a))
        print("truncated SVD" if name == "rank" else "ridge", f"-> {100 * mean(rates):.2f}% error")
