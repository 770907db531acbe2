import numpy as np
from matplotlib import pyplot as plt
from scipy.linalg import cho_factor, cho_solve


class PolyModel:
    def __init__(self, degree, alpha=0):
        self.degree, self.alpha = degree, alpha

    def features(self, t):
        return t[:, None] ** np.arange(self.degree + 1)

    def fit(self, t, y):
        X = self.features(t)
        self.gram = X.T.dot(X) + self.alpha * np.eye(X.shape[1])
        self.w = cho_solve(cho_factor(self.gram), X.T.dot(y))
        return self

    def __call__(self, t):
        return self.features(t).dot(self.w)

    def mse(self, t, y):
        return np.square(self(t) - y).mean()


state = np.random.RandomState(7)
t = state.rand(1000)
clean = np.polyval([0.2, -0.3, 0.4, 0.5], t)
y = clean + 0.1**0.5 * state.randn(1000)
train, test = (t[:700], y[:700]), (t[700:], y[700:])
ols = [PolyModel(d).fit(*train) for d in range(3, 10, 2)]
ridge = [PolyModel(5, a).fit(*train) for a in (0.1, 1, 10)]
for m in ols + ridge:
    print("degree %d alpha %g: train %.4f test %.4f cond %.3g"
          % (m.degree, m.alpha, m.mse(*train), m.mse(*test), np.linalg.cond(m.gram)))

fig, axes = plt.subplots(1, 3, figsize=(14, 4))
axes[0].scatter(test[0], clean[700:], s=4, c="k", label="signal")
for m in ols:
    axes[0].scatter(test[0], m(test[0]), s=4, label=f"d={m.degree}")
for ax, models, key in ((axes[1], ols, "degree"), (axes[2], ridge, "alpha")):
    xs = [getattr(m, key) for m in models]
    ax.plot(xs, [m.mse(*train) for m in models], label="train MSE")
    ax.plot(xs, [m.mse(*test) for m in models], label="test MSE")
    ax.set_xlabel(key)
for ax in axes:
    ax.legend()
plt.show()
np.savetxt("coeff.txt", min(ridge, key=lambda m: m.mse(*test)).w)
