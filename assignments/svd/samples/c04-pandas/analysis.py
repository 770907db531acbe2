import numpy as np
import pandas as pd
import scipy.io
import matplotlib.pyplot as plt

df = pd.read_csv('sdata.csv', header=None, names=['x', 'y', 'z'])
cen = df - df.mean()
print(df.mean().rename('b'))
u, s, vh = np.linalg.svd(cen.values, full_matrices=False)
basis = pd.DataFrame(vh[:2].T, index=df.columns, columns=['a1', 'a2'])
print(basis)
weights = cen.dot(basis)
print(weights.head())
rec = {k: weights.iloc[:, :k].dot(basis.iloc[:, :k].T) + df.mean() for k in (1, 2)}
print(pd.Series({f'rank {k}': (df - r).pow(2).sum().sum() for k, r in rec.items()}, name='squared error'))

fig = plt.figure(figsize=(12, 5))
left = fig.add_subplot(121, projection='3d')
left.scatter(cen.x, cen.y, cen.z, s=3, color='gray')
for name, v in basis.items():
    left.plot([0, 5*v.x], [0, 5*v.y], [0, 5*v.z], label=name)
left.legend()
right = fig.add_subplot(122, projection='3d')
right.scatter(df.x, df.y, df.z, s=3, color='red')
right.scatter(rec[2].x, rec[2].y, rec[2].z, s=3, color='blue')
plt.show()

faces = scipy.io.loadmat('face_emotion_data.mat')
X, y = faces['X'], faces['y'].flatten()
g = np.repeat(range(8), 16)
rows = []
for va, te in np.ndindex(8, 8):
    if va != te:
        tr = ~np.isin(g, [va, te])
        u, s, vh = np.linalg.svd(X[tr], full_matrices=False)
        c = u.T.dot(y[tr])
        models = [('tsvd', r, vh[:r].T.dot((c/s)[:r])) for r in range(1, 10)]
        models += [('ridge', l, vh.T.dot(c*s/(s**2 + l))) for l in [0, .5, 1, 2, 4, 8, 16]]
        for method, p, w in models:
            bad = np.sign(X.dot(w)) != y
            rows.append((method, va, te, p, bad[g == va].mean(), bad[g == te].mean()))
log = pd.DataFrame(rows, columns='method va te param val_err test_err'.split())
chosen = log.loc[log.groupby(['method', 'va', 'te']).val_err.idxmin()]
print(chosen.groupby('method').test_err.mean())
