import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import PolynomialFeatures

np.random.seed(42)
time = np.linspace(0, 1, 1000)
clean = 0.5 + 0.4 * time - 0.3 * time**2 + 0.2 * time**3
noisy = clean + np.random.normal(scale=np.sqrt(0.1), size=1000)
t_tr, t_te, y_tr, y_te, _, f_te = train_test_split(time, noisy, clean, test_size=0.3, random_state=0)


def evaluate(degree, alpha=0.0):
    poly = PolynomialFeatures(degree)
    X = poly.fit_transform(t_tr.reshape(-1, 1))
    lhs = X.T @ X + alpha * np.eye(degree + 1)
    w = np.linalg.solve(lhs, X.T @ y_tr)
    pred = poly.transform(t_te.reshape(-1, 1)) @ w
    train, test = mean_squared_error(y_tr, X @ w), mean_squared_error(y_te, pred)
    print(f"{degree=} {alpha=} {train=:.4f} {test=:.4f} cond={np.linalg.cond(lhs):.4g}")
    return {"w": w, "pred": pred, "train": train, "test": test}


by_degree = {d: evaluate(d) for d in [3, 5, 7, 9]}
by_alpha = {a: evaluate(5, a) for a in [0.1, 1.0, 10.0]}
plt.scatter(t_te, f_te, c="black", s=8, label="true signal")
for d, r in by_degree.items():
    plt.scatter(t_te, r["pred"], s=3, label=f"degree {d}")
plt.legend()
plt.show()
for label, runs in [("degree", by_degree), ("alpha", by_alpha)]:
    plt.figure()
    for split in ["train", "test"]:
        plt.plot(list(runs), [r[split] for r in runs.values()], "o--", label=split)
    plt.xlabel(label)
    plt.legend()
    plt.show()
np.savetxt("coeff.txt", min(by_alpha.values(), key=lambda r: r["test"])["w"])
