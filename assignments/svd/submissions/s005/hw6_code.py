import numpy as np
from scipy.io import loadmat
import matplotlib.pyplot as plt

data = np.loadtxt("sdata.csv", delimiter=",")
mean = data.mean(axis=0)
Z = data - mean
U, S, V = np.linalg.svd(Z, full_matrices=False)
a1 = V[:, 0]
a2 = V[:, 1]
print("mean", mean)
print("a1", a1)
print("a2", a2)
w1, w2 = Z.dot(a1), Z.dot(a2)
first = mean + w1.reshape(-1, 1) * a1
second = first + w2.reshape(-1, 1) * a2
print("Error (rank 1):", np.linalg.norm(data - first) ** 2)
print("Error (rank 2):", np.linalg.norm(data - second) ** 2)

ax = plt.axes(projection="3d")
ax.scatter3D(*Z.T, color="red", alpha=0.2)
ax.quiver(0, 0, 0, *a1, length=5)
ax.quiver(0, 0, 0, *a2, length=5)
plt.savefig("2h.png")
plt.clf()
ax = plt.axes(projection="3d")
ax.scatter3D(*data.T, color="red")
ax.scatter3D(*second.T, color="blue")
plt.savefig("2i.png")

faces = loadmat("face_emotion_data.mat")
X, y = faces["X"], faces["y"]
total = {"a": 0.0, "b": 0.0}
for p in range(0, 128, 16):
    for q in range(0, 128, 16):
        if p != q:
            t = [n for n in range(128) if not (p <= n < p + 16 or q <= n < q + 16)]
            u, s, vt = np.linalg.svd(X[t], full_matrices=False)
            diags = {"a": [np.append(1 / s[:r], [0] * (9 - r)) for r in range(1, 10)],
                     "b": [s / (s * s + l) for l in (0, 0.5, 1, 2, 4, 8, 16)]}
            for part in "ab":
                wrong = [np.sign(X.dot(vt.T * d).dot(u.T).dot(y[t])) != y for d in diags[part]]
                wrong.sort(key=lambda m: m[p:p + 16].sum())
                total[part] += wrong[0][q:q + 16].mean() / 56
print("3a", total["a"])
print("3b", total["b"])
