import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

rng = np.random.default_rng(125)
t = np.sort(rng.random(1000))
f = np.polyval([0.2, -0.3, 0.4, 0.5], t)
y = f + 0.1 * rng.standard_normal(1000)


def entry(degree, alpha):
    X = np.power.outer(t, np.arange(degree + 1))
    A = X[:700].T @ X[:700] + alpha * np.eye(degree + 1)
    w = np.linalg.solve(A, X[:700].T @ y[:700])
    e = pd.Series(X @ w - y) ** 2
    return dict(degree=degree, alpha=alpha, train=e.head(700).mean(), test=e.tail(300).mean(),
                cond=np.linalg.cond(A), w=w)


board = pd.DataFrame([entry(d, 0) for d in (3, 5, 7, 9)] + [entry(5, a) for a in (0.1, 1, 10)])
print(board.drop(columns="w").to_string(index=False))
plain, ridge = board[board.alpha == 0], board[board.alpha > 0]

fig, axes = plt.subplots(1, 3, figsize=(14, 4))
sns.lineplot(x=t[700:], y=f[700:], ax=axes[0], label="signal")
for row in plain.itertuples():
    sns.lineplot(x=t[700:], y=np.polyval(row.w[::-1], t[700:]), ax=axes[0], label=str(row.degree))
sns.lineplot(plain.set_index("degree")[["train", "test"]], ax=axes[1]).set(yscale="log")
sns.lineplot(ridge.set_index("alpha")[["train", "test"]], ax=axes[2]).set(xscale="log")
fig.savefig("board.png")

top = ridge.sort_values(["train", "test"]).iloc[0]
print("best alpha", top.alpha)
np.savetxt("coeff.txt", top.w)
