import numpy as np
from scipy.io import loadmat

d = loadmat('face_emotion_data.mat')
X, y = d['X'], d['y']
lams = [0, 0.5, 1, 2, 4, 8, 16]
errs = np.zeros((8, 8, 16, 8))    # tuning set, test set, model, block scored
for i, j in zip(*np.where(~np.eye(8, dtype=bool))):
    out = np.r_[16*i:16*i+16, 16*j:16*j+16]
    U, s, VT = np.linalg.svd(np.delete(X, out, axis=0), full_matrices=False)
    for m in range(16):
        g = (np.arange(9) <= m) / s if m < 9 else s / (s**2 + lams[m - 9])
        w = VT.T.dot(np.diag(g)).dot(U.T).dot(np.delete(y, out, axis=0))
        errs[i, j, m] = (np.sign(X.dot(w)) != y).reshape(8, 16).mean(axis=1)

for name, E in [('truncated SVD', errs[:, :, :9]), ('ridge regression', errs[:, :, 9:])]:
    final = [E[i, j, np.argmin(E[i, j, :, i]), j] for i in range(8) for j in range(8) if i != j]
    print(name, 'error:', np.mean(final))
