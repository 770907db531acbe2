"""Both problems, absorbing one observation at a time."""
import numpy as np
import scipy.io
import matplotlib.pyplot as plt

f = scipy.io.loadmat("gp_data.mat")
x = np.arange(1, 201)
m = np.zeros(200)
P = np.exp(-(x[:, None] - x) ** 2 / 1000)
for where, value in zip(f["pos"].flat, f["observed"].flat):
    i = int(where) - 1
    gain = P[:, i] / (P[i, i] + 0.1)
    m = m + gain * (value - m[i])
    P = P - np.outer(gain, P[i])
width = np.sqrt(P.diagonal())
plt.plot(x, m, "b", x, m + width, "b--", x, m - width, "b--")
plt.plot(f["pos"][0], f["observed"][0], "k*")
plt.title("mean and one standard deviation")
plt.show()

alpha, beta = 2, 1
for customers in 20, 22:
    alpha += customers
    beta += 1
print("hour 3      bayes", round(alpha / beta, 2), " map", round((alpha - 1) / beta, 2))
print("hours 3+4   bayes", round(2 * alpha / beta, 2), " map", round(2 * (alpha - 1) / beta, 2))
