from numpy import arange, diag, sign
from numpy.linalg import svd
from scipy.io import loadmat

f = loadmat('face_emotion_data.mat')
x, y = f['X'], f['y']
group = arange(128) // 16


def wrong(w, k):
    return int((sign(x[group == k] @ w) != y[group == k]).sum())


def experiment(values, use_ridge):
    total, fewest, best_w = 0, 17, None
    for i in range(8):
        for j in range(8):
            if j == i:
                continue
            rows = (group != i) & (group != j)
            u, s, vt = svd(x[rows], full_matrices=False)
            for p in values:
                d = s / (s ** 2 + p) if use_ridge else (arange(9) < p) / s
                w = vt.T @ diag(d) @ u.T @ y[rows]
                if wrong(w, i) < fewest:
                    fewest, best_w = wrong(w, i), w
            total += wrong(best_w, j) / 16
    return total / 56


print('truncated SVD:', experiment(range(1, 10), False))
print('ridge:', experiment([0, .5, 1, 2, 4, 8, 16], True))
