import numpy as np
import matplotlib.pyplot as plt

np.random.seed(115)
t = np.random.rand(1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + np.random.normal(0, 0.1, 1000)
t_train, y_train = t[:700], y[:700]
t_test, y_test = t[700:], y[700:]


def evaluate(d, alpha=0):
    X_train = np.vander(t_train, d + 1, increasing=True)
    X_test = np.vander(t_test, d + 1, increasing=True)
    A = X_train.T @ X_train + alpha * np.eye(d + 1)
    w = np.linalg.solve(A, X_train.T @ y_train)
    train_mse = np.mean((X_train @ w - y_train) ** 2)
    test_mse = np.mean((X_train @ w - y_train) ** 2)
    print(f"d={d}, alpha={alpha}: train {train_mse:.6f}, test {test_mse:.6f}, cond {np.linalg.cond(A):.3e}")
    return train_mse, test_mse, w, X_test @ w


a = [evaluate(d) for d in (3, 5, 7, 9)]
b = [evaluate(5, alpha) for alpha in (0.1, 1.0, 10.0)]
plt.plot(t_test, f[700:], "ko", label="true")
for r in a:
    plt.plot(t_test, r[3], ".", label=f"degree {len(r[2]) - 1}")
plt.legend()
for xs, rs, name in ((3, 5, 7, 9), a, "degree"), ((0.1, 1.0, 10.0), b, "alpha"):
    plt.figure()
    plt.plot(xs, [r[0] for r in rs], "o-", label="train")
    plt.plot(xs, [r[1] for r in rs], "x--", label="test")
    plt.xlabel(name)
    plt.legend()
plt.show()
np.savetxt("coeff.txt", min(b, key=lambda r: r[1])[2])
