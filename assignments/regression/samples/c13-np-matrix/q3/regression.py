import numpy as np
import matplotlib.pyplot as plt

# MATLAB habits: everything is a matrix
np.random.seed(13)
t = np.linspace(0, 1, 1000)
f = np.matrix(0.5 + 0.4*t - 0.3*t*t + 0.2*t*t*t).T
y = f + np.matrix(np.random.randn(1000, 1)) * 0.1**0.5


def regress(d, alpha):
    M = np.matrix([t**p for p in range(d + 1)]).T
    X = M[:700, :]
    S = X.T * X + alpha * np.matrix(np.eye(d + 1))
    w = np.linalg.solve(S, X.T * y[:700])
    e = y - M * w
    J1 = (e[:700].T * e[:700])[0, 0] / 700
    J2 = (e[700:].T * e[700:])[0, 0] / 300
    print("d = %d\talpha = %.1f\tJtrain = %e\tJtest = %e\tcond = %e" % (d, alpha, J1, J2, np.linalg.cond(S)))
    return w, (M * w).A1, J1, J2


plt.figure(1)
plt.plot(t[700:], f.A1[700:], "k", label="f")
for fig, xs, name in ((2, [3, 5, 7, 9], "d"), (3, [0.1, 1, 10], "alpha")):
    out = [regress(x, 0) if name == "d" else regress(5, x) for x in xs]
    if name == "d":
        for x, o in zip(xs, out):
            plt.plot(t[700:], o[1][700:], label="d = %d" % x)
        plt.legend()
    plt.figure(fig)
    plt.semilogy(xs, [o[2] for o in out], "b-o", xs, [o[3] for o in out], "r-x")
    plt.xlabel(name)
    plt.legend(("train", "test"))
k = np.argmin([o[3] for o in out])
np.savetxt("coeff.txt", out[k][0])
plt.show()
