"""The key and the check of a one-item `call` assignment."""

KEY = """
from autograder.api import Answer

def draw(inputs, rng):
    return rng.normal(size=4), int(rng.integers(2, 30))

def scale(x, k):
    x *= k
    return Answer(x, mistakes={"halved": x / 2, "rare": x + (k == 7)}, variants=[(None, -x)])
"""
CHECK = "{kind: call, function: scale, arguments: draw, calls: 2, seconds: 0.2}"
