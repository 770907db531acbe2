"""Finds the values that a program calls by a handout's symbols, such as `a` or `w2`.

A symbol is too short to serve as a label, so a name must match it whole, and the caller tests the value.
"""

import re

import numpy as np

from autograder.matching.data_flow import make_candidate
from autograder.matching.evidence import MAX_PRINTED_RESULT_SIZE, RunEvidence
from autograder.matching.search import make_tolerance_predicate
from autograder.model.candidate import Candidate
from autograder.trace.run import RecordedArray, RecordedScalar

MAX_PRINTED_VECTORS = 200
MAX_MAGNITUDE = 1e100
# `a = [`, `a is`, `a (unit):` or `a = VT[0] =`, just before a number.
_PRINTED_SYMBOL = re.compile(
    r"(?:^|[\s(])(\w+) ?(?:\([^)]*\))? ?(?:=[^#=.]*=|=|:|(?<= )is)?[\s\[(]*(?:array[\[(]+)?$"
)
_LOOP_TARGETS = re.compile(r"\s*for\b(.{,200}?)\bin\b")


def to_candidate(record: RecordedArray | RecordedScalar) -> Candidate:
    """Return the value of `record`, squeezed and with its longer axis first."""
    array = np.squeeze(record[0])
    array = array.T if array.ndim == 2 and len(array) < array.shape[1] else array
    return make_candidate(record)._replace(values=array, precision=np.zeros_like(array))


def list_variables(evidence: RunEvidence, pattern: str, length: int | None) -> list[Candidate]:
    """Return the values of the variables whose name matches `pattern`, except the variables of loops.

    An array's longer axis must have `length` entries. If `length` is None, numbers are returned.
    """
    run, regex = evidence.run, re.compile(pattern)
    records = run.numbers if length is None else [x for x in run.arrays if max(x.array.shape) == length]
    sources = {file: text.split("\n") for file, text in run.sources.items()}

    def is_loop_variable(record: RecordedArray | RecordedScalar) -> bool:
        targets = _LOOP_TARGETS.match("".join(sources.get(record.file, [])[record.line - 1 : record.line]))
        return bool(targets and record.name in re.findall(r"\w+", targets[1]))

    named = (record for record in records if record.role == "assigned" and regex.fullmatch(record.name))
    candidates = (to_candidate(record) for record in named if not is_loop_variable(record))
    return [candidate for candidate in candidates if (np.abs(candidate.values) < MAX_MAGNITUDE).all()]


def list_named_values(evidence: RunEvidence, pattern: str, length: int | None) -> list[Candidate]:
    """Return the result of `list_variables`, then the vectors of `length` that are printed after such a name.

    A printed vector counts only if the program also holds it. It has all digits, and the name as its label.
    """
    named, regex = list_variables(evidence, pattern, length), re.compile(pattern)
    if length is None or length > MAX_PRINTED_RESULT_SIZE:
        return named
    search = evidence.get_search((length,))
    for printed in search.reported[:1]:
        for index in range(min(len(printed.values), MAX_PRINTED_VECTORS)):
            symbol = _PRINTED_SYMBOL.search((origin := printed.origin(index)).label)
            if not symbol or not regex.fullmatch(symbol[1]):
                continue
            is_equal = make_tolerance_predicate(printed.values[index], printed.precision[index])
            for batch in search.internal:
                for values in batch.values[is_equal(batch.values, batch.precision)][:1]:
                    named.append(
                        Candidate(values, 0 * values, *origin._replace(label=symbol[1], channel="shown"))
                    )
    return named
