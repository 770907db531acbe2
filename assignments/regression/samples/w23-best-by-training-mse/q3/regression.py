import numpy as np
import matplotlib.pyplot as plt

np.random.seed(124)
t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4*t - 0.3*t**2 + 0.2*t**3
y = f + np.random.normal(0, 0.1**0.5, 1000)

def fit_and_score(d, alpha):
    X, Z = np.vander(t[:700], d + 1, True), np.vander(t[700:], d + 1, True)
    M = X.T @ X + alpha*np.eye(d + 1)
    w = np.linalg.solve(M, X.T @ y[:700])
    scores = np.mean((X @ w - y[:700])**2), np.mean((Z @ w - y[700:])**2)
    print("degree", d, "alpha", alpha, "train %.5f test %.5f" % scores, "cond %.2e" % np.linalg.cond(M))
    return w, scores

plt.plot(t[700:], f[700:], "k", label="true")
history = []
for d in [3, 5, 7, 9]:
    w, scores = fit_and_score(d, 0)
    history.append(scores)
    plt.plot(t[700:], np.polyval(np.flip(w), t[700:]), label=d)
plt.legend()
plt.figure()
plt.semilogy([3, 5, 7, 9], history)
plt.legend(["train", "test"])

history, lowest = [], np.inf
for alpha in [0.1, 1.0, 10.0]:
    w, scores = fit_and_score(5, alpha)
    history.append(scores)
    if scores[0] < lowest:
        lowest, best_w = scores[0], w
plt.figure()
plt.semilogx([0.1, 1.0, 10.0], history)
plt.legend(["train", "test"])
plt.show()
np.savetxt("coeff.txt", best_w)
