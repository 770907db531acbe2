import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(113)
t = rng.permutation(np.linspace(0, 1, 1000))
f = 0.5 + t * (0.4 - t * (0.3 - 0.2 * t))
y = f + rng.normal(0, 0.1, 1000)


def results(pairs):
    for d, alpha in pairs:
        X = np.vander(t, d + 1)[:, ::-1]
        A = X[:700].T @ X[:700] + alpha * np.eye(d + 1)
        w = np.linalg.solve(A, X[:700].T @ y[:700])
        mse_train = np.sum((y[:700] - X[:700] @ w) ** 2)
        mse_test = np.sum((y[700:] - X[700:] @ w) ** 2)
        print(f"{d=} {alpha=} {mse_train=:.4f} {mse_test=:.4f} cond={np.linalg.cond(A):.2e}")
        yield w, mse_train, mse_test


def chart(labels, train, test, name):
    plt.figure()
    plt.bar(np.arange(len(labels)), train, 0.4, tick_label=labels, label="train")
    plt.bar(np.arange(len(labels)) + 0.4, test, 0.4, label="test")
    plt.title("MSE against " + name)
    plt.legend()


ws, train, test = zip(*results((d, 0) for d in (3, 5, 7, 9)))
plt.scatter(t[700:], f[700:], label="f")
for w in ws:
    plt.scatter(t[700:], np.polyval(w[::-1], t[700:]), s=3, label=w.size - 1)
plt.legend()
chart([3, 5, 7, 9], train, test, "degree")
ws, train, test = zip(*results((5, a) for a in (0.1, 1, 10)))
chart([0.1, 1, 10], train, test, "alpha")
np.savetxt("coeff.txt", ws[np.argmin(test)])
plt.show()
