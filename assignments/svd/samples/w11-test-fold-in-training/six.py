import numpy as np
import pandas as pd
import matplotlib.pyplot as plt
from scipy import io, linalg

X = pd.read_csv("sdata.csv", header=None).to_numpy()
b = X.mean(axis=0)
U, s, Vh = linalg.svd(X - b, full_matrices=False)
print(pd.DataFrame({"b": b, "a1": Vh[0], "a2": Vh[1]}).round(4))
tail = np.cumsum(s[::-1] ** 2)[::-1]
print("Squared error: rank one {:.2f}, rank two {:.2f}".format(tail[1], tail[2]))
Xhat = b + sum(np.outer(s[k] * U[:, k], Vh[k]) for k in range(2))
fig = plt.figure(figsize=(10, 4))
ax = fig.add_subplot(121, projection="3d", title="centred data and basis")
ax.scatter(*(X - b).T, s=2)
ax.plot(*np.array([6 * Vh[0], np.zeros(3), 3 * Vh[1]]).T, c="k")
ax = fig.add_subplot(122, projection="3d", title="rank two")
ax.scatter(*X.T, s=2, c="r")
ax.scatter(*Xhat.T, s=2, c="b")
plt.show()

mat = io.loadmat("face_emotion_data.mat")
A, y = mat["X"], mat["y"].ravel()
folds = np.array_split(np.arange(128), 8)
table = []
for i, val in enumerate(folds):
    for test in folds[:i] + folds[i + 1:]:
        train = np.delete(np.arange(128), val)
        U, s, Vh = linalg.svd(A[train], full_matrices=False)
        z = U.T @ y[train]
        row = []
        for W in (np.cumsum(Vh.T * z / s, axis=1),
                  np.column_stack([Vh.T @ (z * s / (s ** 2 + l)) for l in (0, .5, 1, 2, 4, 8, 16)])):
            loss = np.sign(A @ W) != y[:, None]
            row.append(loss[test, loss[val].sum(axis=0).argmin()].mean())
        table.append(row)
print("Average error rate")
print(pd.DataFrame(table, columns=["truncated SVD", "ridge"]).mean().to_string())
