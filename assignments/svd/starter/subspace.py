"""Problem 2. Run this beside sdata.csv."""

import matplotlib.pyplot as plt
import numpy as np

X = np.loadtxt("sdata.csv", delimiter=",")
plt.figure().add_subplot(projection="3d").scatter(*X.T, c="r", s=4)

mean = X.mean(axis=0)
Xz = X - mean
U, s, VT = np.linalg.svd(Xz, full_matrices=False)

a = None  # Part d: the unit vector of the best one-dimensional subspace.

ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*Xz.T, c="r", s=4)
if a is not None:
    ax.plot(*np.outer([0, np.sqrt(np.mean(Xz**2))], a).T, c="b")

# Parts e to k go here.

plt.show()
