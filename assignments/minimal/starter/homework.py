"""Homework 1: summarising a signal. Hand in this file."""

import numpy as np


def moving_average(x, width):
    """Return the mean of every run of `width` neighbouring entries of x."""


def standardise(x):
    """Return x shifted and scaled to mean 0 and variance 1. Raise ValueError if x is constant."""


if __name__ == "__main__":
    signal = np.loadtxt("signal.csv")
    # Print the sample variance of the signal.
