from numpy import *
from numpy.linalg import cond, inv
import matplotlib.pyplot as plt

random.seed(7)
T = linspace(0, 1, 1000)
F = 0.5 + 0.4 * T - 0.3 * T**2 + 0.2 * T**3
Y = matrix(F + random.randn(1000) * 0.316).T
E = {}
for d, a in zip([3, 5, 7, 9, 5, 5, 5], [0, 0, 0, 0, 0.1, 1, 10]):
    X = matrix([T**k for k in range(d + 1)]).T
    A = X[:700].T * X[:700] + a * eye(d + 1)
    w = inv(A) * X[:700].T * Y[:700]
    r = Y - X * w
    E[d, a] = (r[:700].T * r[:700] / 700).item(), (r[700:].T * r[700:] / 300).item(), w
    print(d, a, round(E[d, a][0], 4), round(E[d, a][1], 4), cond(A))
    if a == 0:
        plt.plot(T[700:], asarray(X[700:] * w))
plt.plot(T[700:], F[700:], "k--")
plt.figure()
plt.semilogy([3, 5, 7, 9], [E[d, 0][:2] for d in (3, 5, 7, 9)])
plt.figure()
plt.semilogx([0.1, 1, 10], [E[5, a][:2] for a in (0.1, 1, 10)])
plt.show()
alphas = [0.1, 1, 10]
savetxt("coeff.txt", E[5, alphas[argmin([E[5, a][0] for a in alphas])]][2])
