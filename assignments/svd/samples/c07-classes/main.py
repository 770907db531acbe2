import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat

from models import AffineFit, Tikhonov, Truncated


def subspaces():
    points = np.loadtxt("sdata.csv", delimiter=",")
    for rank in 1, 2:
        fit = AffineFit(points, rank)
        print(f"--- rank {rank}\nb = {fit.offset}\nbasis = {fit.basis}\n|E|^2 = {fit.error:.3f}")
        _, (p, q) = plt.subplots(1, 2, subplot_kw=dict(projection="3d"))
        p.scatter(*fit.centered.T, s=1)
        for v in fit.basis:
            p.quiver(0, 0, 0, *v, length=5, color="orange")
        q.scatter(*points.T, s=1, c="r")
        q.scatter(*fit.approx.T, s=1, c="b")
    plt.show()


def faces(kind):
    m = loadmat("face_emotion_data.mat")
    sets = list(zip(np.vsplit(m["X"], 8), np.vsplit(m["y"], 8)))
    errors = []
    for i, test in enumerate(sets):
        others = sets[:i] + sets[i + 1:]
        for j, val in enumerate(others):
            X, y = map(np.vstack, zip(*(others[:j] + others[j + 1:])))
            fitted = [kind(p, X, y) for p in kind.grid]
            errors.append(min(fitted, key=lambda c: c.error(*val)).error(*test))
    print(kind.__name__, "average error:", round(np.mean(errors), 5))


subspaces()
faces(Truncated)
faces(Tikhonov)
