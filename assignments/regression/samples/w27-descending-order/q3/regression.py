import matplotlib.pyplot as plt
import numpy as np

np.random.seed(127)
t = np.linspace(0, 1, 1000)
signal = np.polyval([0.2, -0.3, 0.4, 0.5], t)
y = signal + np.random.normal(0, np.sqrt(0.1), 1000)


def least_squares(d, alpha=0):
    X = np.vander(t[:700], d + 1)
    A = X.T @ X + alpha * np.eye(d + 1)
    print("d =", d, "alpha =", alpha, "cond =", np.linalg.cond(A))
    return np.linalg.solve(A, X.T @ y[:700])


def report(name, fits):
    train = [np.mean((np.polyval(w, t[:700]) - y[:700]) ** 2) for w in fits.values()]
    test = [np.mean((np.polyval(w, t[700:]) - y[700:]) ** 2) for w in fits.values()]
    for row in zip(fits, train, test):
        print(name, "%g: train MSE %.5f, test MSE %.5f" % row)
    plt.figure()
    plt.semilogy(list(fits), train, list(fits), test)
    plt.legend(["train", "test"])
    plt.savefig(name + ".png")
    return list(fits.values())[np.argmin(test)]


fits = {d: least_squares(d) for d in (3, 5, 7, 9)}
plt.plot(t[700:], signal[700:], "k", label="signal")
for d in fits:
    plt.plot(t[700:], np.polyval(fits[d], t[700:]), label=d)
plt.legend()
plt.savefig("fits.png")
report("degree", fits)
np.savetxt("coeff.txt", report("alpha", {a: least_squares(5, a) for a in (0.1, 1.0, 10.0)}))
