"""Tells a student which value was read as their answer. The text never holds an expected value."""

import numpy as np

from autograder.matching.evidence import RunEvidence
from autograder.model.candidate import Candidate

MAX_QUOTED_ENTRIES = 6
MAX_QUOTED_NAME_LENGTH = 40


def describe_answer(evidence: RunEvidence, candidate: Candidate, diagnosis: str | None) -> str:
    """Return the sentences that name `candidate`, its location and its `diagnosis`.

    A program can put private data into any value, name or file name, so they are left out under `--data`.
    """
    if evidence.has_private_data:
        return f"Your answer was read from line {candidate.line}." if candidate.line else ""
    location = evidence.run.format_location(candidate.file, candidate.line)
    if candidate.channel in ("printed", "plotted"):
        source = f"{candidate.channel if candidate.line else 'written'} in {location}" if location else ""
    else:
        name = f"`{candidate.label[:MAX_QUOTED_NAME_LENGTH]}`" if candidate.label else ""
        source = " in ".join(filter(None, [name, location]))
    sentence = f"Your answer was read as {_format_values(candidate)}" + (f" ({source})." if source else ".")
    return f"{sentence} {diagnosis}" if diagnosis else sentence


def describe_unread_files(names: list[str]) -> str:
    """Return the sentence for a correct result from a program that reads none of the data files `names`."""
    return f"The program gives this result without reading {' or '.join(names)}."


def _format_values(candidate: Candidate) -> str:
    entries = [f"{entry:.6g}" for entry in np.ravel(candidate.values)[:MAX_QUOTED_ENTRIES].tolist()]
    if not np.ndim(candidate.values):
        return entries[0]
    return f"[{', '.join(entries + ['...'] * (candidate.values.size > MAX_QUOTED_ENTRIES))}]"
