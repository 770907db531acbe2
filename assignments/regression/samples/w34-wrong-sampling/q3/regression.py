from numpy import argmin, eye, linspace, mean, random, savetxt, sqrt, vander
from numpy.linalg import cond, solve
from matplotlib.pyplot import figure, legend, plot, semilogy, show, xlabel

random.seed(134)
t = linspace(-1, 1, 1000)
f = 0.5 + 0.4*t - 0.3*t**2 + 0.2*t**3
y = f + sqrt(0.1)*random.randn(1000)

plot(t[700:], f[700:], "k", label="f(t)")
W, E1, E2 = [], [], []
D = [3, 5, 7, 9, 5, 5, 5]
L = [0, 0, 0, 0, 0.1, 1, 10]
for i in range(7):
    A = vander(t[:700], D[i] + 1, True)
    B = vander(t[700:], D[i] + 1, True)
    G = A.T @ A + L[i]*eye(D[i] + 1)
    W.append(solve(G, A.T @ y[:700]))
    E1.append(mean((A @ W[i] - y[:700])**2))
    E2.append(mean((B @ W[i] - y[700:])**2))
    print("d", D[i], "alpha", L[i], "train", E1[i], "test", E2[i], "cond", cond(G))
    if i < 4:
        plot(t[700:], B @ W[i], label=D[i])
legend()

figure()
semilogy(D[:4], E1[:4], D[:4], E2[:4])
xlabel("degree")
legend(["train", "test"])
figure()
semilogy(L[4:], E1[4:], L[4:], E2[4:])
xlabel("alpha")
legend(["train", "test"])
show()
savetxt("coeff.txt", W[4 + argmin(E2[4:])])
