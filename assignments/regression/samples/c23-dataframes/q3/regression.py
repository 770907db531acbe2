import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

np.random.seed(23)
data = (pd.DataFrame({"t": np.linspace(0, 1, 1000)})
        .assign(f=lambda d: 0.5 + 0.4 * d.t - 0.3 * d.t**2 + 0.2 * d.t**3)
        .assign(y=lambda d: d.f + np.random.normal(0, 0.1, len(d)))
        .sample(frac=1, random_state=1).reset_index(drop=True))
data["set"] = ["train"] * 700 + ["test"] * 300
powers = pd.concat({f"t^{k}": data.t**k for k in range(10)}, axis=1)
weights = {}


def summarise(name, degree, alpha):
    X = powers.iloc[:, :degree + 1]
    gram = X.head(700).T.dot(X.head(700)) + alpha * np.eye(degree + 1)
    rhs = X.head(700).T.dot(data.y.head(700))
    weights[name] = pd.Series(np.linalg.solve(gram, rhs), index=X.columns)
    data[name] = X.dot(weights[name])
    line = ((data[name] - data.y) ** 2).groupby(data["set"]).mean()
    line["cond"] = np.linalg.cond(gram.to_numpy(), "fro")
    return line


a = pd.DataFrame({d: summarise(f"d={d}", d, 0) for d in [3, 5, 7, 9]}).T.rename_axis("degree")
b = pd.DataFrame({v: summarise(f"a={v}", 5, v) for v in [0.1, 1.0, 10.0]}).T.rename_axis("alpha")
print(a.to_string(), b.to_string(), sep="\n\n")

data.tail(300).sort_values("t").plot(x="t", y=["f"] + [f"d={d}" for d in a.index])
plt.savefig("fits.png")
a.plot.bar(y=["train", "test"], ylabel="MSE")
plt.savefig("degree.png")
b.plot(y=["train", "test"], logx=True, ylabel="MSE")
plt.savefig("alpha.png")
np.savetxt("coeff.txt", weights[f"a={b['test'].idxmin()}"])
