import random

import matplotlib.pyplot as plt
import numpy as np

random.seed(114)
T = [k / 999 for k in range(1000)]
F = [0.5 + 0.4*t - 0.3*t**2 + 0.2*t**3 for t in T]
Y = np.matrix([[v + random.gauss(0, 0.1**0.5)] for v in F])


def cost(X, w, y):
    r = X * w - y
    return (r.T * r).item()


J, W, fitted = {}, {}, {}
for d, a in [(d, 0) for d in (3, 5, 7, 9)] + [(5, a) for a in (0.1, 1, 10)]:
    X = np.matrix([[t**k for k in range(d + 1)] for t in T])
    S = X[:700].T * X[:700] + a * np.eye(d + 1)
    W[d, a] = w = np.linalg.solve(S, X[:700].T * Y[:700])
    J[d, a] = cost(X[:700], w, Y[:700]), cost(X[700:], w, Y[700:])
    fitted[d, a] = (X[700:] * w).A1
    print("degree", d, "alpha", a, "MSE train/test", J[d, a], "cond", np.linalg.cond(S))

plt.subplot(311)
plt.plot(T[700:], F[700:], "k")
for d in 3, 5, 7, 9:
    plt.plot(T[700:], fitted[d, 0])
plt.subplot(312, xlabel="degree", ylabel="MSE")
plt.semilogy([3, 5, 7, 9], [J[d, 0] for d in (3, 5, 7, 9)])
plt.legend(["train", "test"])
plt.subplot(313, xlabel="alpha", ylabel="MSE")
plt.loglog([0.1, 1, 10], [J[5, a] for a in (0.1, 1, 10)])
plt.savefig("hw3.png")
np.savetxt("coeff.txt", W[min((k for k in J if k[1]), key=lambda k: J[k][1])])
