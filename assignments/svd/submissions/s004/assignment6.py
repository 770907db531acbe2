import numpy as np, matplotlib.pyplot as plt, scipy.io

X = np.loadtxt('sdata.csv', delimiter=',')
m = X.mean(0)
U, S, Vt = np.linalg.svd(X - m, full_matrices=False)
print('b:', m, '\na:', Vt[0], '\nplane:', Vt[:2])
Xr1 = S[0] * U[:, :1] @ Vt[:1] + m
Xr2 = U[:, :2] @ np.diag(S[:2]) @ Vt[:2] + m
f = plt.figure()
a = f.add_subplot(211, projection='3d'); a.scatter(*(X - m).T, s=1)
a.quiver(0, 0, 0, *Vt[0], length=6, color='r'); a.quiver(0, 0, 0, *Vt[1], length=3, color='g')
a = f.add_subplot(212, projection='3d'); a.scatter(*X.T, c='r', s=1); a.scatter(*Xr2.T, c='b', s=1)
plt.show()
print('||E||_F^2 rank 1:', np.linalg.norm(X - Xr1, 'fro'))
print('||E||_F^2 rank 2:', np.linalg.norm(X - Xr2, 'fro'))

D = scipy.io.loadmat('face_emotion_data.mat'); A = D['X']; y = D['y'].squeeze()
def one_case(i, j, ridge):
    v, t = slice(16*i, 16*i + 16), slice(16*j, 16*j + 16)
    k = np.ones(128, dtype=bool); k[v] = k[t] = False
    U, S, Vt = np.linalg.svd(A[k], full_matrices=False)
    if ridge:
        W = [(Vt.T * (S / (S**2 + l))) @ U.T @ y[k] for l in [0, .5, 1, 2, 4, 8, 16]]
    else:
        W = [(Vt[:r].T / S[:r]) @ U.T[:r] @ y[k] for r in range(1, 10)]
    bad = np.sign(np.array(W) @ A.T) != y
    return bad[bad[:, v].sum(1).argmin(), t].mean()
for ridge in False, True:
    print('ridge' if ridge else 'tsvd', np.mean([one_case(i, j, ridge) for i in range(8) for j in range(8) if i != j]))
