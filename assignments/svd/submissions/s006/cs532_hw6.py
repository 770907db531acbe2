import numpy as np
import scipy.io as sio
import matplotlib.pyplot as plt

#### 2
pts = np.loadtxt('sdata.csv', delimiter=',')
b = np.mean(pts, axis=0)
ptsZ = pts - b
U, s, Vt = np.linalg.svd(ptsZ, full_matrices=False)
V = np.transpose(Vt)
r1 = np.matmul(s[0]*U[:, 0:1], Vt[0:1]) + b
r2 = r1 + np.matmul(s[1]*U[:, 1:2], Vt[1:2])
ax1 = plt.figure(1).add_subplot(projection='3d')
ax1.scatter(ptsZ[:, 0], ptsZ[:, 1], ptsZ[:, 2], s=3)
ax1.quiver([0, 0], [0, 0], [0, 0], V[0, :2], V[1, :2], V[2, :2], length=5, color='r')
ax2 = plt.figure(2).add_subplot(projection='3d')
ax2.scatter(pts[:, 0], pts[:, 1], pts[:, 2], s=3, c='r')
ax2.scatter(r2[:, 0], r2[:, 1], r2[:, 2], s=3, c='b')
print("b = %s\na1 = %s\na2 = %s" % (b, V[:, 0], V[:, 1]))
print("E rank1 = %f, E rank2 = %f" % (np.sum((pts-r1)**2), np.sum((pts-r2)**2)))

#### 3
face = sio.loadmat('face_emotion_data.mat')
X, y = face['X'], face['y']
sets = np.arange(128).reshape(8, 16).tolist()
svdErr, ridgeErr = [], []
for hold1 in sets:
    for hold2 in sets:
        if hold1 is hold2: continue
        tr = sum([g for g in sets if g not in (hold1, hold2)], [])
        U, s, Vt = np.linalg.svd(X[tr], full_matrices=False)
        Uy = np.matmul(U.T, y[tr])[:, 0]
        e1, e2 = [], []
        for r in range(1, 10):
            w = np.matmul(Vt[:r].T, Uy[:r]/s[:r])
            e1.append(np.count_nonzero(np.sign(np.matmul(X[hold1], w)) - y[hold1, 0]))
        for lam in [0, 0.5, 1, 2, 4, 8, 16]:
            w = np.matmul(Vt.T, Uy*s/(s**2+lam))
            e2.append(np.count_nonzero(np.sign(np.matmul(X[hold1], w)) - y[hold1, 0]))
        svdErr.append(min(e1)/16)
        ridgeErr.append(min(e2)/16)
print("Truncated SVD: %f\nRidge: %f" % (np.mean(svdErr), np.mean(ridgeErr)))
plt.show()
