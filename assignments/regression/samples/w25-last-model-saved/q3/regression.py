import numpy as np
import matplotlib.pyplot as plt

np.random.seed(125)
t = np.random.rand(1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + np.random.normal(0, 0.1, 1000)
allX = np.array([t**k for k in range(10)]).T

mse_a = np.zeros((4, 2))
plt.plot(t[700:], f[700:], "k+", label="true")
for i, d in enumerate([3, 5, 7, 9]):
    X, Xt = allX[:700, :d + 1], allX[700:, :d + 1]
    w = np.linalg.solve(X.T @ X, X.T @ y[:700])
    mse_a[i] = ((X @ w - y[:700])**2).mean(), ((Xt @ w - y[700:])**2).mean()
    print("degree", d, "train/test MSE", mse_a[i], "cond", np.linalg.cond(X.T @ X))
    plt.plot(t[700:], Xt @ w, ".", label=d)
plt.legend()

alphas = [0.1, 1.0, 10.0]
mse_b = np.zeros((3, 2))
X, Xt = allX[:700, :6], allX[700:, :6]
for i, alpha in enumerate(alphas):
    A = X.T @ X + alpha * np.eye(6)
    w = np.linalg.solve(A, X.T @ y[:700])
    mse_b[i] = ((X @ w - y[:700])**2).mean(), ((Xt @ w - y[700:])**2).mean()
    print("alpha", alpha, "train/test MSE", mse_b[i], "cond", np.linalg.cond(A))
print("best alpha:", alphas[mse_b[:, 1].argmin()])
np.savetxt("coeff.txt", w)

_, (left, right) = plt.subplots(1, 2)
left.plot([3, 5, 7, 9], mse_a)
left.legend(["train", "test"], title="degree")
right.semilogx(alphas, mse_b)
right.legend(["train", "test"], title="alpha")
plt.show()
