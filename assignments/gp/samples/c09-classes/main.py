import matplotlib.pyplot as plt
from scipy.io import loadmat
from bayes import Arrivals, Curve

if __name__ == "__main__":
    mat = loadmat("gp_data.mat")
    curve = Curve().fit(mat["pos"][0].astype(int), mat["observed"][0])
    plt.errorbar(range(1, curve.length + 1), curve.mean, curve.var ** 0.5, color="teal")
    plt.savefig("curve.svg")
    store = Arrivals(2, 1).observe(20).observe(22)
    for hours in 1, 2:
        print(f"next {hours}h -> Bayesian {store.bayes(hours):.2f}")
        print(f"next {hours}h -> MAP {store.map(hours):.2f}")
