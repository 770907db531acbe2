import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

COEFFS = [0.5, 0.4, -0.3, 0.2]
rng = np.random.default_rng(102)
df = pd.DataFrame({"t": rng.random(1000)})
df["f"] = np.polyval(COEFFS, df.t)
df["y"] = df.f + rng.normal(0, np.sqrt(0.1), 1000)
train, test = df[:700], df[700:].sort_values("t")


def expand(part, d):
    return part[["t"]].to_numpy() ** np.arange(d + 1)


def record(d, alpha):
    X = expand(train, d)
    A = X.T @ X + alpha * np.eye(d + 1)
    w = np.linalg.inv(A) @ (X.T @ train.y.to_numpy())
    errors = [((expand(p, d) @ w - p.y) ** 2).mean() for p in (train, test)]
    return [d, alpha, *errors, np.linalg.cond(A), w]


cols = ["degree", "alpha", "train", "test", "cond", "w"]
ols = pd.DataFrame([record(d, 0) for d in (3, 5, 7, 9)], columns=cols)
ridge = pd.DataFrame([record(5, a) for a in (0.1, 1, 10)], columns=cols)
print(pd.concat([ols, ridge]).drop(columns="w"))
ax = test.plot(x="t", y="f")
for r in ols.itertuples():
    ax.plot(test.t, expand(test, r.degree) @ r.w, label=r.degree)
ax.legend()
ols.plot(x="degree", y=["train", "test"])
ridge.plot(x="alpha", y=["train", "test"], logx=True)
plt.show()
np.savetxt("coeff.txt", ridge.w[ridge.test.idxmin()])
