"""The model solution to Problem 3."""

import matplotlib.pyplot as plt
import numpy as np

DEGREES = [3, 5, 7, 9]
ALPHAS = [0.1, 1.0, 10.0]

rng = np.random.default_rng(541)
t = rng.uniform(0, 1, 1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + rng.normal(0, np.sqrt(0.1), t.size)
train, test = slice(0, 700), slice(700, None)


def fit(degree, alpha):
    x = np.vander(t, degree + 1, increasing=True)
    matrix = x[train].T @ x[train] + alpha * np.eye(degree + 1)
    w = np.linalg.solve(matrix, x[train].T @ y[train])
    train_mse = np.mean((y[train] - x[train] @ w) ** 2)
    test_mse = np.mean((y[test] - x[test] @ w) ** 2)
    print(f"degree {degree}, alpha {alpha}: train MSE {train_mse:.6f}, test MSE {test_mse:.6f}")
    print(f"  condition number {np.linalg.cond(matrix):.3e}")
    return w, train_mse, test_mse


def plot_errors(settings, results, name):
    plt.figure()
    plt.plot(settings, [result[1] for result in results], "o-", label="training")
    plt.plot(settings, [result[2] for result in results], "s-", label="test")
    plt.xlabel(name)
    plt.ylabel("MSE")
    plt.legend()
    plt.savefig(f"mse_by_{name}.png")


# Part A
plain = [fit(degree, 0.0) for degree in DEGREES]
points = np.sort(t[test])
plt.figure()
plt.plot(points, f[test][np.argsort(t[test])], "k--", label="true signal")
for degree, (w, _, _) in zip(DEGREES, plain, strict=True):
    plt.plot(points, np.polyval(w[::-1], points), label=f"degree {degree}")
plt.legend()
plt.savefig("fits.png")
plot_errors(DEGREES, plain, "degree")

# Part B
ridge = [fit(5, alpha) for alpha in ALPHAS]
plot_errors(ALPHAS, ridge, "alpha")
best = min(ridge, key=lambda result: result[2])
np.savetxt("coeff.txt", best[0])
