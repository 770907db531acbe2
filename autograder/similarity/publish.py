"""Writes similarity.csv, similarity.html and a side-by-side page for each pair."""

import shutil
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from autograder.reports.grades_csv import encode_csv, escape_cell
from autograder.reports.pages import get_environment
from autograder.results.output_directory import OutputDirectory, write_atomically
from autograder.similarity.features import Feature, Location
from autograder.similarity.pairs import ClassComparison, SimilarPair

MAX_PAGE_COUNT = 1000
_TEMPLATES = Path(__file__).with_name("templates")


def publish_pairs(
    output_directory: OutputDirectory, title: str, comparison: ClassComparison, pairs: Sequence[SimilarPair]
) -> None:
    """Replace the similarity files of `output_directory` with those for `pairs` of the assignment `title`."""
    root, templates = output_directory.root, get_environment(_TEMPLATES)
    shutil.rmtree(root / "similarity", ignore_errors=True)
    for number, pair in enumerate(pairs[:MAX_PAGE_COUNT], 1):
        first, second = map(comparison.extract_own_features, (pair.first, pair.second))
        sides = (
            (pair.first, _find_shared_lines(first, second)),
            (pair.second, _find_shared_lines(second, first)),
        )
        page = templates.get_template("similar_pair.html").render(title=title, pair=pair, sides=sides)
        write_atomically(root / "similarity" / f"{number}.html", page.encode())
    index = templates.get_template("similar_pairs.html").render(
        title=title, pairs=pairs, page_count=MAX_PAGE_COUNT
    )
    write_atomically(root / "similarity.html", index.encode())
    rows = [
        [p.first.student, p.second.student, f"{p.score:.3f}", ". ".join(e.description for e in p.evidence)]
        for p in pairs
    ]
    header = ["student_a", "student_b", "score", "evidence"]
    write_atomically(
        root / "similarity.csv", encode_csv([header, *(list(map(escape_cell, row)) for row in rows)])
    )


def _find_shared_lines(
    features: Mapping[Feature, set[Location]], other: Collection[Feature]
) -> set[Location]:
    """Return the lines on which most of the `features` are also in `other`."""
    balances: dict[Location, int] = {}
    for feature, locations in features.items():
        for location in locations:
            balances[location] = balances.get(location, 0) + (1 if feature in other else -1)
    return {location for location, balance in balances.items() if balance > 0}
