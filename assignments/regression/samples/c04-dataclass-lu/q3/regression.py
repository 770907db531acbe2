from dataclasses import dataclass
from operator import attrgetter

import matplotlib.pyplot as plt
import numpy as np
from numpy.polynomial import polynomial as P
from scipy import linalg, stats


@dataclass(frozen=True)
class Result:
    degree: int
    alpha: float
    w: np.ndarray
    train: float
    test: float
    cond: float


T = stats.uniform.rvs(size=1000, random_state=11)
F = P.polyval(T, [0.5, 0.4, -0.3, 0.2])
Y = F + stats.norm(0, 0.1).rvs(1000, random_state=12)


def run(degree: int, alpha: float = 0.0) -> Result:
    X = P.polyvander(T[:700], degree)
    A = X.T @ X + np.diag([alpha] * (degree + 1))
    w = linalg.lu_solve(linalg.lu_factor(A), X.T @ Y[:700])
    sq = (Y - P.polyval(T, w)) ** 2
    return Result(degree, alpha, w, sq[:700].mean(), sq[700:].mean(), np.linalg.cond(A, 1))


part_a = [run(d) for d in (3, 5, 7, 9)]
part_b = [run(5, a) for a in (0.1, 1.0, 10.0)]
print(*part_a, *part_b, sep="\n")
order = 700 + np.argsort(T[700:])
_, panels = plt.subplots(2, 2)
for ax, r in zip(panels.flat, part_a):
    ax.plot(T[order], F[order], T[order], P.polyval(T[order], r.w))
    ax.set_title(f"degree {r.degree} and the true signal")
plt.savefig("fits.pdf")
for field, results in {"degree": part_a, "alpha": part_b}.items():
    x, train, test = zip(*map(attrgetter(field, "train", "test"), results))
    plt.figure()
    plt.plot(x, train, "s-", x, test, "^-")
    plt.legend(["train", "test"])
    plt.xlabel(field)
    plt.savefig(field + ".pdf")
np.savetxt("coeff.txt", min(part_a + part_b, key=attrgetter("test")).w)
