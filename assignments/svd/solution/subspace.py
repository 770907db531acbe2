"""Problem 2: the best line and plane through a cloud of points."""

import matplotlib.pyplot as plt
import numpy as np

X = np.loadtxt("sdata.csv", delimiter=",")
mean = X.mean(axis=0)
Xz = X - mean
U, s, VT = np.linalg.svd(Xz, full_matrices=False)

a = VT[0]
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*Xz.T, c="r", s=4)
ax.plot(*np.outer([0, np.sqrt(np.mean(Xz**2))], a).T, c="b")

basis = VT[:2]
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*Xz.T, c="r", s=4)
for vector in basis:
    ax.quiver(0, 0, 0, *vector, length=5)

weights = U[:, :2] * s[:2]
rank_two = weights @ basis + mean
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*X.T, c="r", s=4)
ax.scatter(*rank_two.T, c="b", s=4)
plt.show()

print(f"Squared error, rank 1: {np.sum(s[1:] ** 2):.4f}")
print(f"Squared error, rank 2: {np.sum(s[2:] ** 2):.4f}")
