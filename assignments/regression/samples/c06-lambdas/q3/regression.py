import numpy as np
import matplotlib.pyplot as plt

np.random.seed(541)
D, ALPHAS = [3, 5, 7, 9], [0.1, 1.0, 10.0]
f = lambda t: sum(c * t**k for k, c in enumerate([0.5, 0.4, -0.3, 0.2]))
phi = lambda t, d: np.array([[x**k for k in range(d + 1)] for x in t])
t = np.random.random(1000)
y = f(t) + np.random.randn(1000) * np.sqrt(0.1)
parts = {"train": slice(700), "test": slice(700, None)}
tr, te = parts.values()
gram = lambda d, a: phi(t[tr], d).T @ phi(t[tr], d) + a * np.eye(d + 1)
fit = lambda d, a: np.linalg.inv(gram(d, a)) @ (phi(t[tr], d).T @ y[tr])
err = lambda w, s: float(((phi(t[s], len(w) - 1) @ w - y[s]) ** 2).mean())

W = {d: fit(d, 0) for d in D}
R = {a: fit(5, a) for a in ALPHAS}
print("MSE by degree", {d: {k: err(w, s) for k, s in parts.items()} for d, w in W.items()})
print("MSE by alpha", {a: {k: err(w, s) for k, s in parts.items()} for a, w in R.items()})
print("cond by degree", {d: f"{np.linalg.cond(gram(d, 0)):.1e}" for d in D})
print("cond by alpha", {a: f"{np.linalg.cond(gram(5, a)):.1e}" for a in ALPHAS})

plt.figure("fits")
plt.plot(t[te], f(t[te]), "k.", label="true")
[plt.plot(t[te], phi(t[te], d) @ w, ".", label=f"d={d}") for d, w in W.items()]
plt.legend()
plt.figure("degree")
[plt.plot(D, [err(W[d], s) for d in D], label=k) for k, s in parts.items()]
plt.legend()
plt.figure("alpha")
[plt.semilogx(ALPHAS, [err(R[a], s) for a in ALPHAS], label=k) for k, s in parts.items()]
plt.legend()
plt.show()

np.savetxt("coeff.txt", min(R.values(), key=lambda w: err(w, te)))
