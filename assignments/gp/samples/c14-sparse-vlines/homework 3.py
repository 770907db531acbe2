# %% curve
import numpy as np
import matplotlib.pyplot as plt
from scipy import io, linalg, sparse

src = io.loadmat('gp_data.mat')
where = src['pos'].astype(int)[0]
count = where.size
pick = sparse.csr_matrix((np.ones(count), (np.arange(count), where - 1)), shape=(count, 200))
prior = np.fromfunction(lambda i, j: np.exp(-0.001 * (i - j) ** 2), (200, 200))
rows = pick @ prior
smoother = linalg.solve(pick @ rows.T + np.eye(count) / 10, rows, assume_a='pos')
estimate = src['observed'][0] @ smoother
spread = np.sqrt(1 - np.einsum('ki,ki->i', rows, smoother))
t = 1 + np.arange(200)
plt.vlines(t, estimate - spread, estimate + spread, color='silver')
plt.plot(t, estimate)
plt.plot(where, src['observed'][0], 's')
plt.show()

# %% store
from math import exp, lgamma, log


def chance(k, hours, a=44, b=3):
    return exp(lgamma(a + k) - lgamma(a) - lgamma(k + 1) + a * log(b / (b + hours)) + k * log(hours / (b + hours)))


for hours, text in (1, 'hour three'), (2, 'hours three and four'):
    pmf = [chance(k, hours) for k in range(300)]
    print(text, '| Bayesian: %.3f' % sum(k * p for k, p in enumerate(pmf)), '| MAP:', pmf.index(max(pmf)))
