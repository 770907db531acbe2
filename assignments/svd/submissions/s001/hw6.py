import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat

X = np.loadtxt('sdata.csv', delimiter=',')
ax = plt.figure().add_subplot(projection='3d')
ax.scatter(X[:,0], X[:,1], X[:,2], c='r', s=4)
b = np.mean(X, 0)
Xz = X - b
print('b =', b)
U, s, VT = np.linalg.svd(Xz, full_matrices=False)
a = VT[0]
a2 = VT[1]
print('a =', a)
print('a2 =', a2)
ax = plt.figure().add_subplot(projection='3d')
ax.scatter(Xz[:,0], Xz[:,1], Xz[:,2], c='r', s=4)
ss = s[0]/np.sqrt(1000)
ax.plot([0, ss*a[0]], [0, ss*a[1]], [0, ss*a[2]], 'b')
ax.plot([0, ss*a2[0]], [0, ss*a2[1]], [0, ss*a2[2]], 'g')
w1 = s[0]*U[:,0]
w2 = s[1]*U[:,1]
X1 = np.outer(w1, a) + b
X2 = X1 + np.outer(w2, a2)
ax = plt.figure().add_subplot(projection='3d')
ax.scatter(X[:,0], X[:,1], X[:,2], c='r', s=4)
ax.scatter(X2[:,0], X2[:,1], X2[:,2], c='b', s=4)
plt.show()
print('rank 1 error', np.linalg.norm(X-X1, 'fro')**2)
print('rank 2 error', np.linalg.norm(X-X2, 'fro')**2)

# problem 3
d = loadmat('face_emotion_data.mat')
X = d['X']
y = d['y']
tot_a = 0
tot_b = 0
for i in range(8):
    for j in range(8):
        if i == j:
            continue
        v = list(range(16*i, 16*i+16))
        t = list(range(16*j, 16*j+16))
        tr = [k for k in range(128) if k not in v+t]
        U, s, VT = np.linalg.svd(X[tr], full_matrices=False)
        best = 99
        for r in range(1, 10):
            w = VT[:r].T @ np.diag(1/s[:r]) @ U[:,:r].T @ y[tr]
            e = np.sum(np.sign(X[v]@w) != y[v])
            if e < best:
                best, wb = e, w
        tot_a += np.sum(np.sign(X[t]@wb) != y[t])/16
        best = 99
        for lam in [0, .5, 1, 2, 4, 8, 16]:
            w = VT.T @ np.diag(s/(s**2+lam)) @ U.T @ y[tr]
            e = np.sum(np.sign(X[v]@w) != y[v])
            if e < best:
                best, wb = e, w
        tot_b += np.sum(np.sign(X[t]@wb) != y[t])/16
print('truncated SVD error rate', tot_a/56)
print('ridge error rate', tot_b/56)
