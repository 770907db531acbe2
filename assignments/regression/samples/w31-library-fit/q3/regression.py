import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import PolynomialFeatures

np.random.seed(131)
t = np.random.rand(1000, 1)
f = (0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3).ravel()
y = f + np.random.normal(0, np.sqrt(0.1), 1000)


def assess(model, degree, alpha=0):
    X = PolynomialFeatures(degree).fit_transform(t)
    guess = model.fit(X[:700], y[:700]).predict(X)
    pair = mean_squared_error(y[:700], guess[:700]), mean_squared_error(y[700:], guess[700:])
    kappa = np.linalg.cond(X[:700].T @ X[:700] + alpha * np.eye(degree + 1))
    print(f"degree={degree} alpha={alpha} train={pair[0]:.6f} test={pair[1]:.6f} cond={kappa:.2e}")
    return pair, guess[700:], model.coef_


ols = [assess(LinearRegression(fit_intercept=False, tol=1e-12), d) for d in (3, 5, 7, 9)]
ridge = [assess(Ridge(a, fit_intercept=False), 5, a) for a in (0.1, 1.0, 10.0)]
plt.scatter(t[700:], f[700:], label="true")
for _, guess, w in ols:
    plt.scatter(t[700:], guess, s=3, label=len(w) - 1)
plt.legend()
plt.figure()
plt.plot((3, 5, 7, 9), [r[0] for r in ols])
plt.legend(["train", "test"], title="degree")
plt.figure()
plt.semilogx((0.1, 1.0, 10.0), [r[0] for r in ridge])
plt.legend(["train", "test"], title="alpha")
plt.show()
np.savetxt("coeff.txt", min(ridge, key=lambda r: r[0][1])[2])
