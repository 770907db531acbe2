"""Gaussian-process regression, and the department store. Run this beside gp_data.mat."""

import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat

data = loadmat("gp_data.mat")
pos = data["pos"].ravel().astype(int)  # counted from 1
observed = data["observed"].ravel()

# Problem 1: compute the posterior mean and variance at all 200 points.
# Plot the mean, with one standard deviation either side.

# Problem 2: print the four estimates, each with a label. You may instead box them in
# report.pdf, or type them into answers.yaml.
