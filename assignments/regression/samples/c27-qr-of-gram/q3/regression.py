from contextlib import contextmanager
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import scipy.linalg as sla

HERE = Path(__file__).resolve().parent


@contextmanager
def figure(name, **settings):
    fig, ax = plt.subplots(subplot_kw=settings)
    yield ax
    ax.legend()
    (HERE / "figures").mkdir(exist_ok=True)
    fig.savefig(HERE / "figures" / name)
    plt.close(fig)


def regress(degree, alpha):
    X, Z = np.vander(t1, degree + 1, True), np.vander(t2, degree + 1, True)
    A = X.T @ X + alpha * np.eye(degree + 1)
    Q, R = sla.qr(A)
    w = sla.solve_triangular(R, Q.T @ (X.T @ y1))
    mse = np.mean(np.abs(X @ w - y1) ** 2), np.mean(np.abs(Z @ w - y2) ** 2)
    print(f"({degree}, {alpha}) train/test MSE {mse[0]:.3e} {mse[1]:.3e} rcond {1 / np.linalg.cond(A):.3e}")
    return w, mse, Z @ w


source = np.random.RandomState(27)
t = np.sort(source.uniform(size=1000))
f = ((0.2 * t - 0.3) * t + 0.4) * t + 0.5
(t1, t2), (y1, y2) = np.split(t, [700]), np.split(f + source.normal(0, 0.1, 1000), [700])
first = [regress(d, 0) for d in (3, 5, 7, 9)]
second = [regress(5, a) for a in (0.1, 1, 10)]
with figure("fits.png", xlabel="t", ylim=(-1, 3)) as ax:
    ax.plot(t2, f[700:], label="signal")
    for w, _, curve in first:
        ax.plot(t2, curve, label=f"degree {w.size - 1}")
with figure("degree.png", xlabel="degree", yscale="log") as ax:
    ax.plot((3, 5, 7, 9), [r[1] for r in first], label=("train", "test"))
with figure("alpha.png", xlabel="alpha", xscale="log") as ax:
    ax.plot((0.1, 1, 10), [r[1] for r in second], label=("train", "test"))
np.savetxt(HERE / "coeff.txt", min(first + second, key=lambda r: r[1][1])[0], header="lowest power first")
