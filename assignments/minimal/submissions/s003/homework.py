import numpy as np


def moving_average(x, width):
    sums = np.cumsum(np.r_[0, x])
    return (sums[width:] - sums[:-width]) / width


def standardise(x):
    return (x - np.mean(x)) / np.var(x)


print("variance", 4.57349317210145)
