import matplotlib.pyplot as plt
import numpy as np

from tools import design, mse, normal_solve

np.random.seed(5)
t = np.random.rand(1000, 1)
f = design(t, 3) @ np.array([[0.5], [0.4], [-0.3], [0.2]])
y = f + np.sqrt(0.1) * np.random.randn(1000, 1)


def study(settings, name):
    weights, errors = [], []
    for degree, alpha in settings:
        X = design(t, degree)
        weights.append(normal_solve(X[:700], y[:700], alpha))
        errors.append([mse(X[:700], weights[-1], y[:700]), mse(X[700:], weights[-1], y[700:])])
        print("degree {} alpha {}: train MSE {:.5f} test MSE {:.5f}".format(degree, alpha, *errors[-1]))
    plt.plot([s[name == "alpha"] for s in settings], errors, "o-")
    plt.xlabel(name)
    plt.savefig(name + ".pdf")
    plt.clf()
    return weights, np.array(errors)


weights, _ = study([(d, 0) for d in range(3, 10, 2)], "degree")
plt.plot(t[700:], f[700:], "k.")
for w in weights:
    plt.plot(t[700:], design(t[700:], len(w) - 1) @ w, ".")
plt.savefig("fits.pdf")
plt.clf()
weights, errors = study([(5, 10.0**k) for k in (-1, 0, 1)], "alpha")
np.savetxt("coeff.txt", weights[errors[:, 1].argmin()])
