import numpy as np
from numpy.linalg import svd
from matplotlib import pyplot as plt


def main():
    pts = np.loadtxt("sdata.csv", delimiter=",")
    centre = pts.mean(axis=0)
    z = pts - centre
    left, sig, right = svd(z, full_matrices=False)
    print(f"offset b: {np.round(centre, 4)}")
    print(f"line direction: {np.round(right[0], 4)}")
    print(f"plane basis:\n{np.round(right[:2], 4)}")
    fig, axs = plt.subplots(2, 2, subplot_kw={"projection": "3d"}, figsize=(9, 9))
    raw, line, plane, both = axs.flat
    raw.scatter(*pts.T, s=2)
    for k, panel in ((1, line), (2, plane)):
        panel.scatter(*z.T, s=2, alpha=0.3)
        for vec in right[:k]:
            panel.plot(*np.outer([0, 6], vec).T, lw=3, c="k")
        fit = left[:, :k] * sig[:k] @ right[:k] + centre
        print(f"rank {k}: ||E||_F^2 = {np.sum(sig[k:] ** 2):.2f}")
    both.scatter(*pts.T, s=2, c="red")
    both.scatter(*fit.T, s=2, c="blue")
    fig.savefig("problem2.png")


if __name__ == "__main__":
    main()
