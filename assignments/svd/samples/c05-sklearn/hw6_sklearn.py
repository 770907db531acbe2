import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.metrics import zero_one_loss
from sklearn.model_selection import KFold

data = np.loadtxt("sdata.csv", delimiter=",")
for n in (1, 2):
    pca = PCA(n, svd_solver="full").fit(data)
    back = pca.inverse_transform(pca.transform(data))
    print("components:", pca.components_.tolist())
    print("squared Frobenius error with", n, "component(s):", np.square(data - back).sum())
    ax = plt.figure().add_subplot(projection="3d", title="%d-d subspace" % n)
    ax.scatter(*(data - pca.mean_).T, s=3)
    ax.quiver(*np.zeros((3, n)), *pca.components_.T, length=6, color="k")
print("mean:", pca.mean_)
ax = plt.figure().add_subplot(projection="3d")
ax.scatter(*data.T, c="r", s=3)
ax.scatter(*back.T, c="b", s=3)
plt.show()

m = loadmat("face_emotion_data.mat")
X, y = m["X"], m["y"].ravel().astype(float)
results = {"Truncated SVD": [], "Ridge": []}
for outer, test in KFold(8).split(X):
    for a, b in KFold(7).split(outer):
        train, val = outer[a], outer[b]
        U, S, Vt = np.linalg.svd(X[train], full_matrices=False)
        cands = {
            "Truncated SVD": np.cumsum(Vt * (U.T @ y[train] / S)[:, None], axis=0),
            "Ridge": [Ridge(alpha=al, fit_intercept=False, solver="svd").fit(X[train], y[train]).coef_
                      for al in (0, 0.5, 1, 2, 4, 8, 16)],
        }
        for key, ws in cands.items():
            k = np.argmin([zero_one_loss(y[val], np.sign(X[val] @ w)) for w in ws])
            results[key].append(zero_one_loss(y[test], np.sign(X[test] @ ws[k])))
for key, errs in results.items():
    print(key, "mean test error: %.4f" % np.mean(errs))
