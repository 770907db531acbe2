import matplotlib.pyplot as plt
import numpy as np

import polytools as pt

t = np.arange(1000) / 999
f = pt.powers(t, 3) @ [0.5, 0.4, -0.3, 0.2]
y = f + np.random.default_rng(5).standard_normal(1000) * 0.1
fig, (top, middle, bottom) = plt.subplots(3, figsize=(6, 11))
top.plot(t[700:], f[700:], "k:", label="truth")


def sweep(settings):
    for d, alpha in settings:
        Xa, Xb = np.split(pt.powers(t, d), [700])
        w, kappa = pt.normal_solve(Xa, y[:700], alpha)
        errs = pt.mse(Xa @ w, y[:700]), pt.mse(Xb @ w, y[700:])
        print(d, alpha, *errs, kappa, "ill-conditioned" if kappa > 1e6 else "fine")
        if alpha == 0:
            top.plot(t[700:], Xb @ w, label=str(d))
        yield w, errs


_, errs_a = zip(*sweep((d, 0) for d in (3, 5, 7, 9)))
weights, errs_b = zip(*sweep((5, a) for a in (0.1, 1.0, 10.0)))
middle.semilogy([3, 5, 7, 9], errs_a, label=["train", "test"])
middle.set_xlabel("degree")
bottom.loglog([0.1, 1.0, 10.0], errs_b, label=["train", "test"])
bottom.set_xlabel("alpha")
for ax in fig.axes:
    ax.legend()
fig.savefig("report.png")
np.savetxt("coeff.txt", weights[np.argmin([e[1] for e in errs_b])])
