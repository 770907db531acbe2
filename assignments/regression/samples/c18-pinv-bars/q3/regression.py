import numpy as np
import matplotlib.pyplot as plt
from numpy.linalg import cond, pinv

np.random.seed(18)
x = np.random.uniform(0, 1, 1000)
fx = 0.5 + 0.4 * x - 0.3 * np.power(x, 2) + 0.2 * np.power(x, 3)
yx = fx + np.random.normal(0, 0.1, 1000)


def bars(labels, pairs, title):
    pos = np.arange(len(labels))
    plt.figure()
    plt.bar(pos - 0.2, [p[0] for p in pairs], 0.4, label="train")
    plt.bar(pos + 0.2, [p[1] for p in pairs], 0.4, label="test")
    plt.xticks(pos, labels)
    plt.title(title)
    plt.legend()


def solve_one(order, reg):
    Phi = np.fliplr(np.vander(x, order + 1))
    R = Phi[:700].T @ Phi[:700] + reg * np.eye(order + 1)
    theta = pinv(R) @ (Phi[:700].T @ yx[:700])
    pair = [np.mean(e**2) for e in np.split(Phi @ theta - yx, [700])]
    print("order {} reg {}: MSE {:.4f} / {:.4f}, cond {:.1e}".format(order, reg, *pair, cond(R)))
    return theta, pair


orders, regs = [3, 5, 7, 9], [0.1, 1.0, 10.0]
thetas, pairs = zip(*[solve_one(o, 0) for o in orders])
plt.scatter(x[700:], fx[700:], marker="x", label="f")
for theta in thetas:
    plt.scatter(x[700:], np.polyval(theta[::-1], x[700:]), s=4, label=len(theta) - 1)
plt.legend()
bars(orders, pairs, "MSE by degree")
thetas, pairs = zip(*[solve_one(5, r) for r in regs])
bars(regs, pairs, "MSE by alpha")
np.savetxt("coeff.txt", thetas[np.argmin(pairs, axis=0)[1]])
plt.show()
