import math
import random

import matplotlib.pyplot as plt


def gauss(A, b):
    n = len(b)
    M = [row[:] + [v] for row, v in zip(A, b)]
    for c in range(n):
        p = max(range(c, n), key=lambda r: abs(M[r][c]))
        M[c], M[p] = M[p], M[c]
        for r in range(c + 1, n):
            k = M[r][c] / M[c][c]
            M[r] = [u - k * v for u, v in zip(M[r], M[c])]
    x = [0.0] * n
    for r in reversed(range(n)):
        x[r] = (M[r][n] - sum(M[r][j] * x[j] for j in range(r + 1, n))) / M[r][r]
    return x


def value(w, t):
    return sum(c * t**k for k, c in enumerate(w))


def fit(d, alpha):
    n = range(d + 1)
    X = [[t**k for k in n] for t in ts[:700]]
    A = [[sum(r[i] * r[j] for r in X) + (alpha if i == j else 0) for j in n] for i in n]
    w = gauss(A, [sum(r[i] * y for r, y in zip(X, ys)) for i in n])
    inverse = [gauss(A, [float(i == j) for i in n]) for j in n]
    cond = max(sum(map(abs, r)) for r in A) * max(sum(map(abs, r)) for r in inverse)
    sq = [(value(w, t) - y) ** 2 for t, y in zip(ts, ys)]
    train, test = sum(sq[:700]) / 700, sum(sq[700:]) / 300
    print(f"d={d} alpha={alpha} train={train:.6f} test={test:.6f} cond={cond:.3e}")
    return test, train, w


random.seed(3)
ts = [random.random() for _ in range(1000)]
fs = [value([0.5, 0.4, -0.3, 0.2], t) for t in ts]
ys = [v + random.gauss(0, math.sqrt(0.1)) for v in fs]
a = {d: fit(d, 0) for d in (3, 5, 7, 9)}
b = {alpha: fit(5, alpha) for alpha in (0.1, 1.0, 10.0)}
plt.scatter(ts[700:], fs[700:], s=5, label="signal")
for d in a:
    plt.scatter(ts[700:], [value(a[d][2], t) for t in ts[700:]], s=5, label=f"d={d}")
plt.legend()
plt.savefig("fits.png")
for name, table in (("degree", a), ("alpha", b)):
    plt.clf()
    plt.plot(list(table), [r[1] for r in table.values()], label="train")
    plt.plot(list(table), [r[0] for r in table.values()], label="test")
    plt.xlabel(name)
    plt.legend()
    plt.savefig(name + ".png")
with open("coeff.txt", "w") as out:
    out.writelines(f"{c!r}\n" for c in min(b.values())[2])
