import matplotlib.pyplot as plt
import numpy as np
from scipy.linalg import solve_triangular as tri

np.random.seed(122)
time = np.random.uniform(0, 1, (1000, 1))
true = 0.5 + 0.4 * time - 0.3 * time**2 + 0.2 * time**3
meas = true + np.random.normal(0, np.sqrt(0.1), time.shape)
jobs = [{"degree": d, "alpha": 0} for d in (3, 5, 7, 9)] + [{"degree": 5, "alpha": a} for a in (0.1, 1.0, 10.0)]

for job in jobs:
    n = job["degree"] + 1
    X = time ** np.arange(n)
    gamma = job["alpha"] * np.eye(n)
    A = X[:700].T @ X[:700] + gamma.T @ gamma
    L = np.linalg.cholesky(A)
    w = tri(L.T, tri(L, X[:700].T @ meas[:700], lower=True))
    sq = (X @ w - meas) ** 2
    job.update(train=float(sq[:700].mean()), test=float(sq[700:].mean()), cond=float(np.linalg.cond(A)))
    print(job)
    job.update(w=w, fit=X[700:] @ w)

plt.scatter(time[700:], true[700:], label="signal")
for job in jobs[:4]:
    plt.scatter(time[700:], job["fit"], s=2, label=job["degree"])
plt.legend()
plt.show()
for key, subset in ("degree", jobs[:4]), ("alpha", jobs[4:]):
    plt.figure()
    for split in "train", "test":
        plt.plot([j[key] for j in subset], [j[split] for j in subset], label=split)
    plt.xlabel(key)
    plt.legend()
    plt.show()
np.savetxt("coeff.txt", min(jobs[4:], key=lambda j: j["test"])["w"])
