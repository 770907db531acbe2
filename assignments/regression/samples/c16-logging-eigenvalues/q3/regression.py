import logging

import matplotlib.pyplot as plt
import numpy as np

logging.basicConfig(level=logging.INFO, format="%(levelname)s %(message)s")
log = logging.getLogger("hw3")
rng = np.random.default_rng()
t = rng.uniform(0, 1, 1000)
f = np.poly1d([0.2, -0.3, 0.4, 0.5])
y = rng.normal(loc=f(t), scale=0.1)
history = {"degree": [], "alpha": []}


def trial(d, alpha):
    X, Z = (np.vander(part, d + 1, increasing=True) for part in (t[:700], t[700:]))
    A = X.T @ X + alpha * np.eye(d + 1)
    eig = np.linalg.eigvalsh(A)
    level = logging.WARNING if eig[0] < 1e-8 * eig[-1] else logging.INFO
    log.log(level, "d=%d alpha=%s eigenvalues from %.3e to %.3e", d, alpha, eig[0], eig[-1])
    w = np.linalg.solve(A, X.T @ y[:700])
    a = np.linalg.norm(X @ w - y[:700]) ** 2 / len(X)
    b = np.linalg.norm(Z @ w - y[700:]) ** 2 / len(Z)
    log.info("train MSE %.6f, test MSE %.6f", a, b)
    history["alpha" if alpha else "degree"].append((alpha or d, a, b))
    return w, b


ts = np.sort(t[700:])
plt.plot(ts, f(ts), "k--", label="signal")
for d in 3, 5, 7, 9:
    plt.plot(ts, np.poly1d(trial(d, 0)[0][::-1])(ts), label=f"d={d}")
plt.legend()
plt.savefig("fit.svg")
plt.close()
best_w, best = None, float("inf")
for alpha in 0.1, 1.0, 10.0:
    w, score = trial(5, alpha)
    if score < best:
        best_w, best = w, score
np.savetxt("coeff.txt", best_w)
for key, rows in history.items():
    x, a, b = np.transpose(rows)
    plt.plot(x, a, label="train")
    plt.plot(x, b, label="test")
    plt.xlabel(key)
    plt.legend()
    plt.savefig(f"{key}.svg")
    plt.close()
