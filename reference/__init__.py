"""The mathematics: pure NumPy and SciPy functions, one module a topic."""
