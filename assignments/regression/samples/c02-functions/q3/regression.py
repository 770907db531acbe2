"""Polynomial fits with and without a ridge penalty."""
import matplotlib.pyplot as plt
import numpy as np


def signal(t):
    return 0.5 + t * (0.4 + t * (-0.3 + 0.2 * t))


def design(t, d):
    return np.column_stack([t**k for k in range(d + 1)])


def experiment(train, test, d, alpha=0.0):
    X = design(train[0], d)
    gram = X.T @ X + alpha * np.identity(d + 1)
    w = np.linalg.solve(gram, X.T @ train[1])
    errors = [float(np.mean((y - design(t, d) @ w) ** 2)) for t, y in (train, test)]
    print(f"d={d} alpha={alpha:<4} train={errors[0]:.5f} test={errors[1]:.5f} cond={np.linalg.cond(gram):.2e}")
    return w, errors


def error_plot(runs, name):
    fig, ax = plt.subplots()
    ax.plot(list(runs), [errors for _, errors in runs.values()], marker="o")
    ax.set(xlabel=name, ylabel="MSE")
    ax.legend(["train", "test"])
    fig.savefig(f"{name}.png")
    plt.close(fig)


def main():
    rng = np.random.default_rng(42)
    t = rng.uniform(size=1000)
    y = signal(t) + rng.normal(scale=0.1, size=t.size)
    train, test = (t[:700], y[:700]), (t[700:], y[700:])
    plain = {d: experiment(train, test, d) for d in (3, 5, 7, 9)}
    ridge = {a: experiment(train, test, 5, a) for a in (0.1, 1.0, 10.0)}
    ts = np.sort(test[0])
    plt.plot(ts, signal(ts), "k", label="f(t)")
    for d, (w, _) in plain.items():
        plt.plot(ts, design(ts, d) @ w, label=f"degree {d}")
    plt.legend()
    plt.savefig("fits.png")
    error_plot(plain, "degree")
    error_plot(ridge, "alpha")
    np.savetxt("coeff.txt", min(ridge.values(), key=lambda r: r[1][1])[0])


if __name__ == "__main__":
    main()
