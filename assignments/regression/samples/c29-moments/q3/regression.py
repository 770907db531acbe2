"""X'X is a Hankel matrix of power sums, so it is built from those."""
import matplotlib.pyplot as plt
import numpy as np
from scipy.linalg import hankel, solve


def horner(w, t):
    return w[0] + t * horner(w[1:], t) if len(w) else 0 * t


np.random.seed(29)
t = np.random.random_sample(1000)
f = horner([0.5, 0.4, -0.3, 0.2], t)
y = f + np.random.standard_normal(1000) * 0.31622776601683794
sums = [np.sum(t[:700] ** k) for k in range(19)]
cross = [np.sum(y[:700] * t[:700] ** k) for k in range(10)]


def weights(d, alpha):
    A = hankel(sums[:d + 1], sums[d:2 * d + 1]) + alpha * np.eye(d + 1)
    lam = np.abs(np.linalg.eigvals(A))
    print("d", d, "alpha", alpha, "eigenvalue ratio %.4g" % (lam.max() / lam.min()))
    return solve(A, cross[:d + 1])


def mse_curve(name, models):
    out = {}
    plt.figure()
    for label, part in ("train", slice(0, 700)), ("test", slice(700, 1000)):
        out[label] = [float(np.mean((horner(w, t[part]) - y[part]) ** 2)) for w in models.values()]
        plt.plot(list(models), out[label], "*-", label=label)
    plt.xlabel(name)
    plt.legend()
    print("MSE by", name, out)
    return dict(zip(models, out["test"]))


free = {d: weights(d, 0) for d in [3, 5, 7, 9]}
damped = {a: weights(5, a) for a in [0.1, 1.0, 10.0]}
ts = np.array(sorted(t[700:]))
for name, w in {"true": [0.5, 0.4, -0.3, 0.2], **free}.items():
    plt.plot(ts, horner(w, ts), label=name)
plt.legend()
mse_curve("degree", free)
score = mse_curve("alpha", damped)
np.savetxt("coeff.txt", damped[min(score, key=score.get)], fmt="%.10f")
plt.show()
