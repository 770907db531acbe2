# %% data
import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat

X = np.loadtxt("sdata.csv", delimiter=",")
xbar = X.mean(axis=0, keepdims=True)
Xc = X - xbar
_, sing, Vh = np.linalg.svd(Xc, full_matrices=False)
V = Vh.T

# %% projectors onto the line and the plane
P_line = V[:, :1] @ V[:, :1].T
P_plane = V[:, :2] @ V[:, :2].T
X_line, X_plane = Xc @ P_line + xbar, Xc @ P_plane + xbar
for name, value in dict(b=xbar, a=V[:, 0], basis=V[:, :2], w_first_rows=Xc[:3] @ V[:, :2]).items():
    print(name, value, sep=":\n")
for name, approx in (("line", X_line), ("plane", X_plane)):
    fro = np.linalg.norm(X - approx)
    print(f"{name}: norm {fro:.3f}, squared norm {fro * fro:.3f}")

# %% figures
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*Xc.T, s=2, c="r")
g1, g2 = np.meshgrid([-12, 12], [-3, 3])
ax.plot_surface(*(V[:, 0, None, None] * g1 + V[:, 1, None, None] * g2), alpha=0.2)
ax.quiver([0, 0], [0, 0], [0, 0], *V[:, :2], length=4, color="k")
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*X.T, s=2, c="r", label="data")
ax.scatter(*X_plane.T, s=2, c="b", label="rank 2")
ax.legend()
plt.show()

# %% classifiers
raw = loadmat("face_emotion_data.mat")
table = np.hstack([raw["X"], raw["y"]])


def splits():
    for i in range(8):
        rolled = np.roll(table, -16 * i, axis=0)
        for j in range(7):
            rest = np.roll(rolled[16:], -16 * j, axis=0)
            yield rest[16:], rest[:16], rolled[:16]


def accuracy(w, T):
    return np.mean(np.sign(T[:, :9] @ w) == T[:, 9])


acc = []
for train, val, test in splits():
    U, s, Vh = np.linalg.svd(train[:, :9], full_matrices=False)
    z = U.T @ train[:, 9]
    by_rank = [(z[:r] / s[:r]) @ Vh[:r] for r in range(9, 0, -1)]
    by_lambda = [(z / (s + lam / s)) @ Vh for lam in (16, 8, 4, 2, 1, 0.5, 0)]
    acc.append([accuracy(max(ws, key=lambda w: accuracy(w, val)), test) for ws in (by_rank, by_lambda)])
e_svd, e_ridge = 1 - np.mean(acc, axis=0)
print(f"error rates: truncated SVD {e_svd:.4f} | ridge {e_ridge:.4f}")
