from fractions import Fraction


def update(a, b, counts):
    return a + sum(counts), b + len(counts)


if __name__ == "__main__":
    a, b = update(2, 1, [20, 22])
    answers = {"Bayes 1 hour": Fraction(a, b), "MAP 1 hour": Fraction(a - 1, b),
               "Bayes 2 hours": Fraction(2 * a, b), "MAP 2 hours": Fraction(2 * (a - 1), b)}
    for label, value in answers.items():
        print(f"{label}: {value} = {float(value):.4f}")
