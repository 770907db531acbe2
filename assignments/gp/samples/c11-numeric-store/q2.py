import numpy as np
from scipy.stats import gamma, poisson

lam = np.linspace(0.001, 60, 60000)
post = gamma.pdf(lam, 2, scale=1) * poisson.pmf(20, lam) * poisson.pmf(22, lam)
post /= post.sum()
expected, peak = lam @ post, lam[post.argmax()]
print("The Bayesian estimate for hour 3 is %.2f customers" % expected)
print("The MAP estimate for hour 3 is %.2f customers" % peak)
print("The Bayesian estimate for hours 3-4 is %.2f customers" % (2 * expected))
print("The MAP estimate for hours 3-4 is %.2f customers" % (2 * peak))
