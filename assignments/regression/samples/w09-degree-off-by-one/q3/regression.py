import matplotlib.pyplot as plt
import numpy as np


def design_matrix(t, degree):
    return np.vander(t, degree, increasing=True)


def run(degree, alpha):
    X, Xt = design_matrix(t[:700], degree), design_matrix(t[700:], degree)
    lhs = X.T @ X + alpha * np.eye(X.shape[1])
    w = np.linalg.solve(lhs, X.T @ y[:700])
    out = dict(w=w, fit=Xt @ w, train=np.mean((X @ w - y[:700])**2), test=np.mean((Xt @ w - y[700:])**2))
    print(f"degree {degree} alpha {alpha} train {out['train']:.6f} test {out['test']:.6f} cond {np.linalg.cond(lhs):.1e}")
    return out


def mse_figure(xs, outs, name):
    plt.figure()
    for key in "train", "test":
        plt.semilogy(xs, [o[key] for o in outs], label=key)
    plt.xlabel(name)
    plt.legend()
    plt.savefig(name)


t = np.linspace(0, 1, 1000)
f = 0.5 + 0.4*t - 0.3*t**2 + 0.2*t**3
y = f + np.random.default_rng(109).normal(0, 0.1, 1000)
outs = [run(d, 0) for d in [3, 5, 7, 9]]
plt.plot(t[700:], np.transpose([f[700:]] + [o["fit"] for o in outs]))
plt.legend(["signal", "d=3", "d=5", "d=7", "d=9"])
plt.savefig("fits")
mse_figure([3, 5, 7, 9], outs, "degree")
outs = [run(5, a) for a in [0.1, 1, 10]]
mse_figure([0.1, 1, 10], outs, "alpha")
np.savetxt("coeff.txt", sorted(outs, key=lambda o: o["test"])[0]["w"])
