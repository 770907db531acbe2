import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from scipy import stats
from sklearn.model_selection import train_test_split

t = stats.uniform(0, 1).rvs(1000)
f = 0.5 + 0.4 * t - 0.3 * t**2 + 0.2 * t**3
frame = pd.DataFrame(dict(t=t, f=f, y=stats.norm(f, np.sqrt(0.1)).rvs()))
train, test = train_test_split(frame, train_size=700, shuffle=False)
curves = [test.assign(value=test.f, model="signal")]
rows, kept = [], {}

for part, values in dict(degree=[3, 5, 7, 9], alpha=[0.1, 1.0, 10.0]).items():
    for v in values:
        size, penalty = (v + 1, 0) if part == "degree" else (6, v)
        X = np.vander(train.t, size, increasing=True)
        A = X.T @ X + penalty * np.eye(size)
        w = np.linalg.inv(A) @ (X.T @ train.y.values)
        guess = np.vander(test.t, size, increasing=True) @ w
        rows.append(dict(part=part, setting=v, cond=np.linalg.cond(A),
                         train=((train.y - X @ w) ** 2).mean(), test=((test.y - guess) ** 2).mean()))
        kept[len(rows) - 1] = w
        if part == "degree":
            curves.append(test.assign(value=guess, model=f"degree {v}"))

table = pd.DataFrame(rows)
print(table)
sns.relplot(pd.concat(curves, ignore_index=True), x="t", y="value", hue="model", kind="line").savefig("fits.png")
for part, group in table.groupby("part"):
    plt.figure()
    long = group.melt("setting", ["train", "test"], var_name="split", value_name="MSE")
    sns.barplot(long, x="setting", y="MSE", hue="split", errorbar=None).set_xlabel(part)
    plt.savefig(part + ".png")
np.savetxt("coeff.txt", kept[table[table.part == "alpha"].test.idxmin()])
