"""The model solution in pieces, and what its items are called."""

from tests.support.grading import SOLUTION

BEFORE_PART_B, PART_B = SOLUTION.split("# Part B\n")
PART_A_ITEMS = ["q3.data", "q3.method", "q3.fit", "q3.mse"]
MATHEMATICS = [*PART_A_ITEMS, "q3.conditioning", "q3.ridge", "q3.coeff", "q3.plots"]
CODE_ITEMS = ["q3.runs", *MATHEMATICS]


def not_passed(items, ids=CODE_ITEMS):
    """Each of these items that did not pass, with its mistake or else its status."""
    return {id: items[id].mistake or items[id].status for id in ids if items[id].status != "passed"}
