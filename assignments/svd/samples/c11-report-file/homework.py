import csv
import numpy as np
import scipy.io
import matplotlib
matplotlib.use("Agg")
import matplotlib.pyplot as plt

lines = []

with open("sdata.csv") as fh:
    X = np.array([[float(v) for v in row] for row in csv.reader(fh) if row])
b = X.sum(axis=0) / len(X)
Xz = X - b
Vt = np.linalg.svd(Xz, full_matrices=False)[2]
lines.append("2f) b = ({:.3f}, {:.3f}, {:.3f})".format(*b))
approx = np.tile(b, (len(X), 1))
basis_ax = plt.figure("basis").add_subplot(projection="3d")
basis_ax.scatter(*Xz.T, color="silver", s=3)
for k in range(2):
    for i in range(len(X)):
        approx[i] += Xz[i].dot(Vt[k]) * Vt[k]
    basis_ax.quiver(0, 0, 0, *Vt[k], length=5)
    lines.append("a{} = ({:.3f}, {:.3f}, {:.3f})".format(k + 1, *Vt[k]))
    lines.append("2k) rank {} gives {:,.1f}".format(k + 1, sum(e.dot(e) for e in X - approx)))
plt.savefig("basis.png")
fit_ax = plt.figure("fit").add_subplot(projection="3d")
fit_ax.scatter(*X.T, color="red", s=3)
fit_ax.scatter(*approx.T, color="blue", s=3)
plt.savefig("fit.png")

faces = scipy.io.loadmat("face_emotion_data.mat")
feat, label = faces["X"], faces["y"][:, 0]


def mistakes(w, subset):
    return sum(1 for i in range(16 * subset, 16 * subset + 16) if feat[i].dot(w) * label[i] <= 0)


count = {"3a": 0, "3b": 0}
for case in range(64):
    first, second = divmod(case, 8)
    if first == second:
        continue
    rows = [i for i in range(128) if i // 16 not in (first, second)]
    U, s, Vt = np.linalg.svd(feat[rows], full_matrices=False)
    terms = [U[:, k].dot(label[rows]) * Vt[k] for k in range(9)]
    options = {"3a": [sum(terms[k] / s[k] for k in range(r)) for r in range(1, 10)],
               "3b": [sum(terms[k] * s[k] / (s[k] ** 2 + lam) for k in range(9)) for lam in (0, 0.5, 1, 2, 4, 8, 16)]}
    for part, ws in options.items():
        tally = [mistakes(w, first) for w in ws]
        count[part] += mistakes(ws[tally.index(min(tally))], second)
for part, c in count.items():
    lines.append("{}) {} mistakes out of 896, i.e. {:.2f} percent".format(part, c, c / 8.96))

with open("answers.txt", "w") as fh:
    fh.write("\n".join(lines))
print("\n".join(lines))
