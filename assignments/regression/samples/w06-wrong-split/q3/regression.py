import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import mean_squared_error as mse
from sklearn.model_selection import train_test_split

np.random.seed(106)
signal = lambda s: 0.5 + 0.4 * s - 0.3 * s**2 + 0.2 * s**3
rows = lambda s, d: np.array([s**k for k in range(d + 1)]).T
t = np.random.uniform(size=1000)
y = signal(t) + 0.1 * np.random.randn(1000)
ta, tb, ya, yb = train_test_split(t, y, test_size=0.7, shuffle=False)


def coefficients(d, alpha):
    A = rows(ta, d).T @ rows(ta, d) + alpha * np.eye(d + 1)
    print(f"cond (d={d}, alpha={alpha}) = {np.linalg.cond(A):.3g}")
    return np.linalg.solve(A, rows(ta, d).T @ ya)


def errors(w):
    return mse(ya, rows(ta, len(w) - 1) @ w), mse(yb, rows(tb, len(w) - 1) @ w)


degrees, alphas = [3, 5, 7, 9], [0.1, 1, 10]
wa = [coefficients(d, 0) for d in degrees]
wb = [coefficients(5, a) for a in alphas]
print("train/test MSE", *map(errors, wa + wb), sep="\n")
fig, (p, q, r) = plt.subplots(1, 3)
p.scatter(tb, signal(tb), s=3)
for d, w in zip(degrees, wa):
    p.scatter(tb, rows(tb, d) @ w, s=1)
q.plot(degrees, list(map(errors, wa)), label=["train", "test"])
r.semilogx(alphas, list(map(errors, wb)), label=["train", "test"])
q.legend()
fig.savefig("plots.png")
np.savetxt("coeff.txt", min(wb, key=lambda w: errors(w)[1]))
