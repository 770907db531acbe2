import logging

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import PolynomialFeatures

logging.basicConfig(level=logging.INFO, format="%(message)s")
np.random.seed(0)
t = np.linspace(0, 1, 1000).reshape(-1, 1)
clean = (0.5 + 0.4 * t + 0.3 * t**2 + 0.2 * t**3).ravel()
noisy = clean + np.random.normal(0, 0.1, 1000)
t0, t1, y0, y1, _, clean1 = train_test_split(t, noisy, clean, test_size=0.3, random_state=7)

rows = []
for d, alpha in [(3, 0), (5, 0), (7, 0), (9, 0), (5, 0.1), (5, 1), (5, 10)]:
    X0, X1 = PolynomialFeatures(d).fit_transform(t0), PolynomialFeatures(d).fit_transform(t1)
    A = np.dot(X0.T, X0) + alpha * np.eye(d + 1)
    w = np.linalg.solve(A, np.dot(X0.T, y0))
    rows.append({"w": w, "train": mean_squared_error(y0, X0 @ w), "test": mean_squared_error(y1, X1 @ w)})
    logging.info("d=%d alpha=%g train=%.6f test=%.6f cond=%.3g", d, alpha, rows[-1]["train"], rows[-1]["test"], np.linalg.cond(A))
    if not alpha:
        plt.plot(t1, X1 @ w, ".", label=str(d))
plt.plot(t1, clean1, "k.")
for labels, part in ((["3", "5", "7", "9"], rows[:4]), (["0.1", "1", "10"], rows[4:])):
    plt.figure()
    for key in ("train", "test"):
        plt.plot(labels, [row[key] for row in part], label=key)
plt.show()
np.savetxt("coeff.txt", sorted(rows, key=lambda row: row["test"])[0]["w"])
