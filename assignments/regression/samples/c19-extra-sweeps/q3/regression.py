import itertools

import matplotlib.pyplot as plt
import numpy as np

rng = np.random.default_rng(19)
t = rng.uniform(0, 1, 1000)
f = np.polynomial.polynomial.polyval(t, (0.5, 0.4, -0.3, 0.2))
y = f + rng.normal(0, 0.1**0.5, 1000)
DEGREES = range(1, 11)
ALPHAS = [0.001, 0.01, 0.1, 1.0, 10.0, 100.0]

W, MSE, PRED = {}, {}, {}
print("| d | alpha | train | test | cond |\n|---|---|---|---|---|")
for key in itertools.chain(itertools.product(DEGREES, [0]), itertools.product([5], ALPHAS)):
    d, a = key
    B = np.polynomial.polynomial.polyvander(t, d)
    N = B[:700].T @ B[:700] + a * np.eye(d + 1)
    W[key] = np.linalg.solve(N, y[:700] @ B[:700])
    PRED[key] = B[700:] @ W[key]
    MSE[key] = np.mean((B[:700] @ W[key] - y[:700])**2), np.mean((PRED[key] - y[700:])**2)
    print(f"| {d} | {a} | {MSE[key][0]:.7f} | {MSE[key][1]:.7f} | {np.linalg.cond(N):.2e} |")
best = min(((5, a) for a in ALPHAS), key=lambda k: MSE[k][1])
np.savetxt("coeff.txt", W[best])

fig, ((p, q), (r, s)) = plt.subplots(2, 2, figsize=(10, 8))
i = t[700:].argsort()
p.plot(t[700:][i], f[700:][i], "k", label="signal")
for d in (3, 5, 7, 9):
    p.plot(t[700:][i], PRED[d, 0][i], label=f"d={d}")
q.plot(DEGREES, [MSE[d, 0] for d in DEGREES], label=["train", "test"])
q.set_xlabel("degree")
r.semilogx(ALPHAS, [MSE[5, a] for a in ALPHAS], label=["train", "test"])
r.set_xlabel("alpha")
s.hist(y[700:] - PRED[best], bins=25, label="test residuals")
for panel in (p, q, r, s):
    panel.legend()
fig.savefig("sweeps.png")
