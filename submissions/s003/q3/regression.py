# plain Python, numpy only for the condition number and saving
import math
import random

import matplotlib.pyplot as plt
import numpy as np

random.seed(3)
ts, fs, ys = [], [], []
for i in range(1000):
    t = random.random()
    ts.append(t)
    fs.append(0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3)
    ys.append(fs[-1] + random.gauss(0, math.sqrt(0.1)))


def gauss(A, b):
    n = len(b)
    M = [A[i][:] + [b[i]] for i in range(n)]
    for c in range(n):
        for r in range(c + 1, n):
            k = M[r][c] / M[c][c]
            for j in range(c, n + 1):
                M[r][j] -= k * M[c][j]
    w = [0.0] * n
    for r in reversed(range(n)):
        w[r] = (M[r][n] - sum(M[r][j] * w[j] for j in range(r + 1, n))) / M[r][r]
    return w


def value(w, t):
    return sum(c * t**k for k, c in enumerate(w))


def run(d, alpha):
    A = [[sum(t ** (i + j) for t in ts[:700]) + alpha * (i == j) for j in range(d + 1)] for i in range(d + 1)]
    b = [sum(ts[n] ** i * ys[n] for n in range(700)) for i in range(d + 1)]
    w = gauss(A, b)
    e1 = sum((value(w, ts[n]) - ys[n]) ** 2 for n in range(700)) / 700
    e2 = sum((value(w, ts[n]) - ys[n]) ** 2 for n in range(700, 1000)) / 300
    print("d", d, "alpha", alpha, "train", e1, "test", e2, "cond", np.linalg.cond(A))
    return w, e1, e2


out = {d: run(d, 0) for d in [3, 5, 7, 9]}
plt.scatter(ts[700:], fs[700:], s=4, c="k")
for d in out:
    plt.scatter(ts[700:], [value(out[d][0], t) for t in ts[700:]], s=2)
plt.show()
reg = {a: run(5, a) for a in [0.1, 1.0, 10.0]}
for results in (out, reg):
    plt.plot(list(results), [r[1] for r in results.values()])
    plt.plot(list(results), [r[2] for r in results.values()])
    plt.show()
best = None
for a in reg:
    if best is None or reg[a][2] < reg[best][2]:
        best = a
np.savetxt("coeff.txt", reg[best][0])
