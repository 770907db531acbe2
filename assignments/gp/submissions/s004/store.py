from scipy.stats import gamma

belief = gamma(2 + 20 + 22, scale=1 / 3)
for hours in (1, 2):
    print(f"{hours} h: Bayesian {hours * belief.mean():.3f}, MAP {hours * 43 / 3:.3f}")
