import numpy as np
import matplotlib.pyplot as plt

t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4*t - 0.3*t**2 + 0.2*t**3
y = f + np.random.default_rng(132).normal(0, 0.1, 1000)
ta, tb, ya, yb = t[:700], t[700:], y[:700], y[700:]

degree_mse = {}
plt.plot(tb, f[700:], "k--", label="true")
for d in 3, 5, 7, 9:
    p = np.polyfit(ta, ya, d)
    X = np.vander(ta, d + 1, increasing=True)
    degree_mse[d] = np.mean((np.polyval(p, ta) - ya)**2), np.mean((np.polyval(p, tb) - yb)**2)
    print("degree", d, "MSE", *degree_mse[d], "cond", np.linalg.cond(X.T @ X))
    plt.plot(tb, np.polyval(p, tb), label=d)
plt.legend()
plt.savefig("fits.png")

alpha_mse, ws = {}, {}
X, Z = np.vander(ta, 6, increasing=True), np.vander(tb, 6, increasing=True)
for a in 0.1, 1.0, 10.0:
    ws[a] = np.linalg.lstsq(np.vstack([X, a**0.5*np.eye(6)]), np.r_[ya, np.zeros(6)], rcond=None)[0]
    alpha_mse[a] = np.mean((X @ ws[a] - ya)**2), np.mean((Z @ ws[a] - yb)**2)
    print("alpha", a, "MSE", *alpha_mse[a], "cond", np.linalg.cond(X.T @ X + a*np.eye(6)))

for name, table in ("degree", degree_mse), ("alpha", alpha_mse):
    plt.close()
    plt.semilogy(list(table), list(table.values()), "o-")
    plt.xlabel(name)
    plt.legend(["train", "test"])
    plt.savefig(name + ".png")

best = min(ws, key=lambda a: alpha_mse[a][1])
np.savetxt("coeff.txt", ws[best])
