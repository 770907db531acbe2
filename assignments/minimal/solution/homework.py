import numpy as np


def moving_average(x, width):
    return np.array([x[start : start + width].mean() for start in range(len(x) - width + 1)])


def standardise(x):
    if np.ptp(x) == 0:
        raise ValueError("a constant signal has no scale")
    return (x - x.mean()) / x.std()


if __name__ == "__main__":
    signal = np.loadtxt("signal.csv")
    print("Sample variance:", signal.var(ddof=1))
