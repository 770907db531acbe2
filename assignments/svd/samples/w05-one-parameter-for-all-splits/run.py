import itertools as it
import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat


def question2():
    x = np.loadtxt("sdata.csv", delimiter=",")
    b = x.mean(0)
    u, s, v = np.linalg.svd(x - b, full_matrices=False)
    x2 = (u * s)[:, :2] @ v[:2] + b
    _, (p, q) = plt.subplots(ncols=2, subplot_kw={"projection": "3d"})
    p.scatter(*(x - b).T, s=2, c="0.6")
    p.quiver(*np.zeros((3, 2)), *v[:2].T * 5, color="m")
    q.scatter(*x.T, s=2, c="r")
    q.scatter(*x2.T, s=2, c="b")
    plt.savefig("q2.png")
    return {"b": b, "a1": v[0], "a2": v[1], "err_rank1": s[1:] @ s[1:], "err_rank2": s[2] ** 2}


def question3(gain, grid):
    m = loadmat("face_emotion_data.mat")
    x, y, part = m["X"], m["y"].ravel(), np.repeat(np.arange(8), 16)
    val, test = np.zeros((2, 56, len(grid)))
    for n, (i, j) in enumerate(it.permutations(range(8), 2)):
        tr = (part != i) & (part != j)
        u, s, v = np.linalg.svd(x[tr], full_matrices=False)
        for k, p in enumerate(grid):
            off = np.sign(x @ v.T @ (gain(s, p) * (y[tr] @ u))) != y
            val[n, k], test[n, k] = off[part == i].mean(), off[part == j].mean()
    best = val.mean(0).argmin()
    return test[:, best].mean()


for key, value in question2().items():
    print(key, "=", value)
print("truncated SVD error =", question3(lambda s, r: (np.arange(9) < r) / s, range(1, 10)))
print("ridge error =", question3(lambda s, l: s / (s ** 2 + l), [0, .5, 1, 2, 4, 8, 16]))
