"""Problem 3: polynomial regression.

Run it from this folder with `python regression.py`. It takes no arguments and asks for no input.

It prints the training MSE, the test MSE and the condition number of each fit, draws the three figures,
and writes the best model's coefficients, constant term first, to `coeff.txt`.
"""
