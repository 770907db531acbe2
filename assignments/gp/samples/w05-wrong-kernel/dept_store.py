prior_a, prior_b = 2, 1
arrivals = [20, 22]
a = prior_a + sum(arrivals)
b = prior_b + len(arrivals)
for period, length in (("third hour", 1), ("third and fourth hours", 2)):
    print(f"Bayesian estimate, {period}: {a / b * length:.2f}")
    print(f"MAP estimate, {period}: {(a - 1) / b * length:.2f}")
