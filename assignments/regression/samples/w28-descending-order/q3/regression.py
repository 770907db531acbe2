import random

import matplotlib.pyplot as plt
import numpy as np
import scipy.linalg

random.seed(128)
truth = np.poly1d([0.2, -0.3, 0.4, 0.5])
points = [(t, truth(t) + random.gauss(0, 0.1)) for t in (random.random() for _ in range(1000))]
train, test = points[:700], sorted(points[700:])


def mse(p, pts):
    return sum((p(t) - y) ** 2 for t, y in pts) / len(pts)


def polynomial(d, alpha):
    X = np.array([[t**k for k in range(d + 1)] for t, _ in train])
    A = X.T @ X + alpha * np.eye(d + 1)
    p = np.poly1d(scipy.linalg.solve(A, X.T @ [y for _, y in train])[::-1])
    print(f"{d}\t{alpha}\t{mse(p, train):.6f}\t{mse(p, test):.6f}\t{np.linalg.cond(A):.2e}")
    return p


print("d\talpha\ttrain\ttest\tcond")
plain = [polynomial(d, 0) for d in (3, 5, 7, 9)]
ridge = [polynomial(5, a) for a in (0.1, 1, 10)]
_, axs = plt.subplots(1, 3)
ts = [t for t, _ in test]
for p in [truth] + plain:
    axs[0].plot(ts, p(ts), label="true" if p is truth else p.order)
for name, pts in ("train", train), ("test", test):
    axs[1].plot((3, 5, 7, 9), [mse(p, pts) for p in plain], label=name)
    axs[2].semilogx((0.1, 1, 10), [mse(p, pts) for p in ridge], label=name)
for ax in axs:
    ax.legend()
plt.show()
np.savetxt("coeff.txt", min(ridge, key=lambda p: mse(p, test)).coeffs)
