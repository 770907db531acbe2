import numpy as np
import matplotlib.pyplot as plt

def mse(a, b):
    return np.sqrt(np.mean((a - b) ** 2))

np.random.seed(111)
t = np.random.uniform(0, 1, 1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
y = f + np.random.normal(0, np.sqrt(0.1), 1000)
fig, ax = plt.subplots(1, 3, figsize=(12, 4))
ax[0].plot(t[700:], f[700:], "k.", label="true")

curve = []
for d in [3, 5, 7, 9]:
    P = t[:, None] ** np.arange(d + 1)
    G = P[:700].T @ P[:700]
    yhat = P @ np.linalg.solve(G, P[:700].T @ y[:700])
    curve.append([mse(yhat[:700], y[:700]), mse(yhat[700:], y[700:])])
    print("d={} train MSE={:.5f} test MSE={:.5f} cond={:.2e}".format(d, *curve[-1], np.linalg.cond(G)))
    ax[0].plot(t[700:], yhat[700:], ".", label=d)
ax[1].plot([3, 5, 7, 9], curve, label=["train MSE", "test MSE"])

P = t[:, None] ** np.arange(6)
curve, ws = [], []
for a in [0.1, 1.0, 10.0]:
    G = P[:700].T @ P[:700] + a * np.eye(6)
    ws.append(np.linalg.solve(G, P[:700].T @ y[:700]))
    curve.append([mse(P[:700] @ ws[-1], y[:700]), mse(P[700:] @ ws[-1], y[700:])])
    print("alpha={} train MSE={:.5f} test MSE={:.5f} cond={:.2e}".format(a, *curve[-1], np.linalg.cond(G)))
ax[2].semilogx([0.1, 1.0, 10.0], curve, label=["train MSE", "test MSE"])
for a in ax:
    a.legend()
plt.show()
np.savetxt("coeff.txt", ws[np.array(curve)[:, 1].argmin()])
