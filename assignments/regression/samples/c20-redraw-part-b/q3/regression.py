import numpy as np
import matplotlib.pyplot as plt


def make_data():
    t = np.linspace(0, 1, 1000)
    f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
    return t, f, f + np.random.normal(0, 0.1, len(t))


def part_a():
    t, f, y = make_data()
    _, (left, right) = plt.subplots(1, 2)
    left.plot(t[700:], f[700:], "k", label="true")
    errors = []
    for d in (3, 5, 7, 9):
        X, Z = np.split(np.vander(t, d + 1, increasing=True), [700])
        w = np.linalg.solve(X.T @ X, X.T @ y[:700])
        errors.append((np.mean((y[:700] - X @ w)**2), np.mean((y[700:] - Z @ w)**2)))
        print("Degree:", d, "MSE (train, test):", *errors[-1], "Condition:", np.linalg.cond(X.T @ X))
        left.plot(t[700:], Z @ w, label=str(d))
    left.legend()
    right.semilogy((3, 5, 7, 9), errors)
    right.legend(["train", "test"])
    plt.savefig("part_a.png")


def part_b():
    t, _, y = make_data()
    X, Z = np.split(np.vander(t, 6, increasing=True), [700])
    found = []
    for alpha in (0.1, 1.0, 10.0):
        A = X.T @ X + alpha * np.eye(6)
        w = np.linalg.solve(A, X.T @ y[:700])
        found.append((np.mean((y[700:] - Z @ w)**2), np.mean((y[:700] - X @ w)**2), w))
        print("Alpha:", alpha, "MSE (train, test):", found[-1][1], found[-1][0], "Condition:", np.linalg.cond(A))
    plt.figure()
    plt.semilogx((0.1, 1.0, 10.0), [(r[1], r[0]) for r in found])
    plt.legend(["train", "test"])
    plt.savefig("part_b.png")
    np.savetxt("coeff.txt", min(found)[2])


np.random.seed(20)
part_a()
part_b()
