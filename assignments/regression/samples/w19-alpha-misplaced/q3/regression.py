import matplotlib.pyplot as plt
import numpy as np

np.random.seed(119)
t = np.random.random(1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + 0.1 * np.random.randn(1000)
poly = lambda s, d: np.column_stack([s**k for k in range(d + 1)])
loss = lambda w, s: np.mean((poly(t[s], w.size - 1) @ w - y[s]) ** 2)
TRAIN, TEST = slice(700), slice(700, 1000)


def ridge(d, alpha):
    X = poly(t[TRAIN], d)
    A = X.T @ X + alpha
    w = np.linalg.solve(A, X.T @ y[TRAIN])
    print("d=%d a=%.1f train=%.6f test=%.6f cond=%.2e" % (d, alpha, loss(w, TRAIN), loss(w, TEST), np.linalg.cond(A)))
    return w


def loss_plot(ws, name):
    plt.clf()
    plt.plot(list(ws), [loss(w, TRAIN) for w in ws.values()], label="train")
    plt.plot(list(ws), [loss(w, TEST) for w in ws.values()], label="test")
    plt.xlabel(name)
    plt.legend()
    plt.savefig(name + ".png")


ws = {d: ridge(d, 0) for d in (3, 5, 7, 9)}
plt.plot(t[TEST], np.transpose([f[TEST]] + [poly(t[TEST], d) @ ws[d] for d in ws]), ".")
plt.legend(["true", *ws])
plt.savefig("fits.png")
loss_plot(ws, "degree")
ws = {a: ridge(5, a) for a in (0.1, 1, 10)}
loss_plot(ws, "alpha")
np.savetxt("coeff.txt", min(ws.values(), key=lambda w: loss(w, TEST)))
