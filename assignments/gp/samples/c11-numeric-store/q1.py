import math
import numpy as np
import scipy.io
import matplotlib.pyplot as plt

contents = scipy.io.loadmat("gp_data.mat")
places = [int(p) for p in contents["pos"][0]]
values = list(contents["observed"][0])


def kernel(i, j):
    return math.exp(-0.001 * (i - j) ** 2)


gram = [[kernel(p, q) + (0.1 if p == q else 0) for q in places] for p in places]
means, variances = [], []
for t in range(1, 201):
    column = [kernel(t, p) for p in places]
    weights = np.linalg.solve(gram, column)
    means.append(np.dot(weights, values))
    variances.append(kernel(t, t) - np.dot(weights, column))
    print(t, means[-1], variances[-1])
plt.errorbar(list(range(1, 201)), means, yerr=[math.sqrt(v) for v in variances], capsize=1)
plt.show()
