import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import linalg, stats

t = np.linspace(0, 1, 1000)
f = np.polynomial.Polynomial([0.5, 0.4, -0.3, 0.2])(t)
y = f + stats.norm.rvs(0, 0.1**0.5, 1000, random_state=116)
SPLIT = {"train": np.s_[:700], "test": np.s_[:300]}
store = {}


def line(d, alpha):
    X = np.stack([t**k for k in range(d + 1)], 1)
    Xa, ya = X[SPLIT["train"]], y[SPLIT["train"]]
    A = Xa.T @ Xa + alpha * np.eye(d + 1)
    w = linalg.lu_solve(linalg.lu_factor(A), Xa.T @ ya)
    store[d, alpha] = w, X @ w
    out = {name: np.mean((X[s] @ w - y[s]) ** 2) for name, s in SPLIT.items()}
    return out | {"cond": np.linalg.cond(A)}


degree = pd.DataFrame.from_dict({d: line(d, 0) for d in (3, 5, 7, 9)}, orient="index")
alpha = pd.DataFrame.from_dict({a: line(5, a) for a in (0.1, 1.0, 10.0)}, orient="index")
print(degree, alpha, sep="\n")

curves = pd.DataFrame({"signal": f, **{f"d={d}": store[d, 0][1] for d in degree.index}}, index=t)
curves.iloc[SPLIT["test"]].plot(xlabel="t")
plt.savefig("fits.png")
degree[list(SPLIT)].plot(xlabel="degree", ylabel="MSE")
plt.savefig("degree.png")
alpha[list(SPLIT)].plot(xlabel="alpha", ylabel="MSE", logx=True)
plt.savefig("alpha.png")

np.savetxt("coeff.txt", store[5, alpha["test"].idxmin()][0])
