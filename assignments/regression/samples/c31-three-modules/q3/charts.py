import matplotlib.pyplot as plt


def lines(x, series, xlabel, ylabel):
    fig = plt.figure()
    for name, values in series.items():
        plt.plot(x, values, label=name)
    fig.gca().set(xlabel=xlabel, ylabel=ylabel)
    fig.legend()
    fig.savefig(f"{ylabel}_vs_{xlabel}.png")
    plt.close("all")
