"""All 56 splits are handled in one batched SVD."""
import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat

np.set_printoptions(precision=5, suppress=True)
P = np.loadtxt("sdata.csv", delimiter=",")
b = P.mean(0)
u, s, vt = np.linalg.svd(P - b, full_matrices=False)
layers = np.einsum("nk,k,kd->knd", u, s, vt).cumsum(0) + b
print("b", b, "\na1", vt[0], "\na2", vt[1])
print("squared errors, ranks 1 and 2", ((layers[:2] - P) ** 2).sum((1, 2)))
_, ax = plt.subplots(1, 3, figsize=(14, 5), subplot_kw={"projection": "3d"})
for k in range(2):
    ax[k].scatter(*(P - b).T, s=1, c="r")
    ax[k].quiver(*np.zeros((3, k + 1)), *(6 * vt[:k + 1].T))
ax[2].scatter(*P.T, s=1, c="r")
ax[2].scatter(*layers[1].T, s=1, c="b")
plt.savefig("subspaces.pdf")

m = loadmat("face_emotion_data.mat")
X, y, block = m["X"], m["y"].ravel(), np.arange(128) // 16
val, test = np.nonzero(1 - np.eye(8))
train = np.nonzero((block != val[:, None]) & (block != test[:, None]))[1].reshape(56, 96)
u, s, vt = np.linalg.svd(X[train], full_matrices=False)
proj, s, n = np.einsum("cnk,cn->ck", u, y[train]), s[:, None], np.arange(56)
lam = np.array([0, .5, 1, 2, 4, 8, 16])[:, None]
for name, f in ("tsvd", np.tri(9) / s), ("ridge", s / (s * s + lam)):
    pred = np.einsum("cpk,ck,ckd->cpd", f, proj, vt) @ X.T
    rate = (np.sign(pred) != y).reshape(56, -1, 8, 16).mean(-1)
    print(name, rate[n, rate[n, :, val].argmin(1), test].mean())
