import numpy as np
import matplotlib.pyplot as plt

np.random.seed(107)
t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4 * t - 0.3 * t ** 2 + 0.2 * t ** 3
y = f + np.random.randn(1000) * np.sqrt(0.1)
log = []

plt.figure(1)
plt.plot(t[700:], f[700:], "k", label="true")
for d, alpha in [(3, 0), (5, 0), (7, 0), (9, 0), (5, .1), (5, 1), (5, 10)]:
    X = np.vander(t, d + 1, increasing=True)
    XtX = X.T.dot(X) + alpha * np.identity(d + 1)
    w = np.linalg.solve(XtX, X.T.dot(y))
    train = np.mean((X[:700].dot(w) - y[:700]) ** 2)
    test = np.mean((X[700:].dot(w) - y[700:]) ** 2)
    log.append((d, alpha, train, test, w))
    print("d =", d, "alpha =", alpha, "train", train, "test", test, "cond", np.linalg.cond(XtX))
    if alpha == 0:
        plt.plot(t[700:], X[700:].dot(w), label="degree " + str(d))
plt.legend()

ds, alphas, train, test, ws = zip(*log)
plt.figure(2)
plt.plot(ds[:4], train[:4], ds[:4], test[:4])
plt.legend(["train", "test"])
plt.xlabel("degree")
plt.figure(3)
plt.semilogx(alphas[4:], train[4:], alphas[4:], test[4:])
plt.legend(["train", "test"])
plt.xlabel("alpha")
plt.show()

np.savetxt("coeff.txt", ws[4 + np.argmin(test[4:])])
