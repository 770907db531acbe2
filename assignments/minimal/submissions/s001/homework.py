import statistics


def moving_average(x, width):
    return [sum(x[i - width : i]) / width for i in range(width, len(x) + 1)]


def standardise(x):
    centre, spread = statistics.mean(x), statistics.stdev(x)
    if spread == 0:
        raise ValueError("constant")
    return [(value - centre) / spread for value in x]


with open("signal.csv") as file:
    values = [float(line) for line in file]
print(f"var = {statistics.variance(values):.4f}")
