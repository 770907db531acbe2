# points are stored as columns, so the directions are the left singular vectors
import numpy as np
import scipy.linalg as la
import scipy.io as io
import matplotlib.pyplot as plt

D = np.loadtxt('sdata.csv', delimiter=',', unpack=True)
mu = D.mean(1, keepdims=True)
Z = D - mu
Q, sg, Rt = la.svd(Z, full_matrices=False)
coef = np.diag(sg[:2]) @ Rt[:2]
D1 = Q[:, :1] @ coef[:1] + mu
D2 = Q[:, :2] @ coef + mu
print('b', mu, 'a1', Q[:, :1], 'a2', Q[:, 1:2], sep='\n')
print('E1: %.4e  E2: %.4e' % (la.norm(D - D1)**2, la.norm(D - D2)**2))

ax = plt.axes(projection='3d')
ax.plot(*Z, 'r.', ms=2)
ax.plot(*(Q[:, :1] * [-10, 10]), 'b-')
ax.plot(*(Q[:, 1:2] * [-3, 3]), 'g-')
plt.figure()
ax = plt.axes(projection='3d')
ax.plot(*D, 'r.', ms=2)
ax.plot(*D2, 'b.', ms=2)
plt.show()

f = io.loadmat('face_emotion_data.mat')
Xb = f['X'].reshape(8, 16, 9)
yb = f['y'].reshape(8, 16, 1) * 1.0
lams = np.array([0, .5, 1, 2, 4, 8, 16])
wrong = np.zeros(2)
for i in range(8):
    for step in range(1, 8):
        j = (i + step) % 8
        U, s, Vh = la.svd(np.vstack(np.delete(Xb, [i, j], 0)), full_matrices=False)
        c = U.T @ np.vstack(np.delete(yb, [i, j], 0))
        s = s[:, None]
        for n, filt in enumerate([np.triu(np.ones((9, 9))) / s, s / (s**2 + lams)]):
            W = Vh.T @ (filt * c)
            k = la.norm(Xb[i] @ W - yb[i], axis=0).argmin()   # smallest residual on the tuning block
            wrong[n] += (np.sign(Xb[j] @ W[:, [k]]) != yb[j]).sum()
print('error rate (truncated, ridge):', wrong / (56 * 16))
