import numpy as np
import matplotlib.pyplot as plt

np.random.seed(0)
t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + np.random.normal(0, np.sqrt(0.1), 1000)
t_train, t_test = t[:700], t[700:]
y_train, y_test = y[:700], y[700:]

degrees = [3, 5, 7, 9]
train_mse, test_mse = [], []
plt.figure()
plt.plot(t_test, f[700:], "k--", label="true")
for d in degrees:
    X = np.vander(t_train, d + 1, increasing=True)
    Xt = np.vander(t_test, d + 1, increasing=True)
    w = np.linalg.solve(X.T @ X, X.T @ y_train)
    train_mse.append(np.mean((X @ w - y_train) ** 2))
    test_mse.append(np.mean((Xt @ w - y_test) ** 2))
    print("degree", d, "train", train_mse[-1], "test", test_mse[-1], "cond", np.linalg.cond(X.T @ X))
    plt.plot(t_test, Xt @ w, label=f"d={d}")
plt.legend()
plt.savefig("fits.png")

plt.figure()
plt.semilogy(degrees, train_mse, "o-", label="train")
plt.semilogy(degrees, test_mse, "o-", label="test")
plt.xlabel("degree")
plt.legend()
plt.savefig("mse_degree.png")

alphas = [0.1, 1.0, 10.0]
X = np.vander(t_train, 6, increasing=True)
Xt = np.vander(t_test, 6, increasing=True)
ws, train_mse, test_mse = [], [], []
for alpha in alphas:
    A = X.T @ X + alpha * np.eye(6)
    w = np.linalg.solve(A, X.T @ y_train)
    ws.append(w)
    train_mse.append(np.mean((X @ w - y_train) ** 2))
    test_mse.append(np.mean((Xt @ w - y_test) ** 2))
    print("alpha", alpha, "train", train_mse[-1], "test", test_mse[-1], "cond", np.linalg.cond(A))
plt.figure()
plt.semilogx(alphas, train_mse, "o-", label="train")
plt.semilogx(alphas, test_mse, "o-", label="test")
plt.xlabel("alpha")
plt.legend()
plt.savefig("mse_alpha.png")
np.savetxt("coeff.txt", ws[np.argmin(test_mse)])
