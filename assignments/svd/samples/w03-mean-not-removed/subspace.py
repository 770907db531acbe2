import numpy as np
import matplotlib.pyplot as plt

X = np.loadtxt('sdata.csv', delimiter=',')
U, s, VT = np.linalg.svd(X, full_matrices=False)
print('best line:', VT[0])
print('best plane:', VT[0], VT[1])

fig = plt.figure()
ax = fig.add_subplot(projection='3d')
ax.scatter(X[:, 0], X[:, 1], X[:, 2], c='r', alpha=0.2)
for v in VT[:2]:
    ax.plot([0, 7*v[0]], [0, 7*v[1]], [0, 7*v[2]], linewidth=2)

for r in [1, 2]:
    W = U[:, :r] * s[:r]
    Xr = W.dot(VT[:r])
    print('squared error for rank', r, 'is', np.sum((X - Xr)**2))

fig = plt.figure()
ax = fig.add_subplot(projection='3d')
ax.scatter(X[:, 0], X[:, 1], X[:, 2], c='r')
ax.scatter(Xr[:, 0], Xr[:, 1], Xr[:, 2], c='b')
plt.show()
