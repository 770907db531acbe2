"""The results that a student submitted from their own run of an unseeded program.

No other run gives them again, so `grade similarity` looks for them in other submissions.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from autograder.intake.names import get_basename
from autograder.intake.programs import is_notebook, read_notebook_output
from autograder.tables.decode import decode_text
from autograder.trace.printed import PrintedLine, PrintedNumbers
from autograder.trace.run import Run

MAX_VALUE_COUNT = 50
MAX_TEXT_LENGTH = 50_000
_MAX_RELATIVE_ROUNDING = 5e-4
"""That of a number with four significant digits."""
_RELATIVE_TOLERANCE = 1e-6


def find_unseeded_values(
    run: Run, files: Mapping[str, bytes], starter_files: Mapping[str, bytes]
) -> list[float]:
    """Return the precise numbers in the saved output among `files` that the unseeded `run` does not give.

    Numbers from `starter_files` are left out.
    """
    saved = _parse_saved_output(run, files)
    if not len(saved.values):
        return []
    known_numbers = run.printed, run.source_literals, _parse_saved_output(run, starter_files)
    known_values = np.sort(np.concatenate([numbers.values for numbers in known_numbers]))
    is_finite = np.isfinite(saved.values)
    values, rounding_errors = saved.values[is_finite], saved.precision[is_finite]
    is_precise = (rounding_errors > 0) & (rounding_errors <= _MAX_RELATIVE_ROUNDING * abs(values))
    values = values[is_precise & (values % 1 != 0)]
    tolerances = _RELATIVE_TOLERANCE * abs(values)
    is_unknown = known_values.searchsorted(values - tolerances) == known_values.searchsorted(
        values + tolerances
    )
    return list(dict.fromkeys(values[is_unknown].tolist()))[:MAX_VALUE_COUNT]


def _parse_saved_output(run: Run, files: Mapping[str, bytes]) -> PrintedNumbers:
    text = "\n".join(_list_saved_output(run, files))[:MAX_TEXT_LENGTH]
    return PrintedNumbers([PrintedLine(text, 0, "", 0)])


def _list_saved_output(run: Run, files: Mapping[str, bytes]) -> Iterator[str]:
    """Yield the text of each of `files` that `run` writes again, and the cell outputs of each notebook."""
    written_names = {get_basename(path).lower() for path in run.files}
    for path, content in files.items():
        if get_basename(path).lower() in written_names and b"\0" not in content[:MAX_TEXT_LENGTH]:
            yield decode_text(content[:MAX_TEXT_LENGTH])
    for path, content in files.items():
        if path in run.sources and is_notebook(path, content):
            yield read_notebook_output(content)
