"""Which of the assignment's data files an answer depends on, and whether a run has read them."""

from collections import UserDict
from itertools import chain
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from autograder.graph.reference_values import GraphInputs
from autograder.graph.structure import get_graph
from autograder.model.answer import Inputs
from autograder.trace.run import Array, ProgramInputs, Run

_CODE_SUFFIXES = (".py", ".ipynb", ".m", ".mlx")


class _RecordingData(UserDict[str, Any]):
    """Data files by name, which notes the names that are looked up."""

    used_names: set[str]

    def __getitem__(self, name: str) -> Any:
        self.used_names.add(name)
        return super().__getitem__(name)


def list_data_tables(inputs: Inputs) -> list[Array]:
    """Return the arrays of floats in the data files of `inputs`."""
    contents = (x.values() if isinstance(x, dict) else [x] for x in inputs.data.values())
    return [x for x in chain.from_iterable(contents) if isinstance(x, np.ndarray) and x.dtype.kind == "f"]


def list_unread_files(inputs: Inputs, answer: str, run: Run) -> list[str]:
    """Return the data files that the step or function `answer` uses, if `run` certainly read none of them."""
    if run.programs and all(_ignores_data(inputs, answer, run, program) for program in run.programs):
        return inputs.once(_list_used_files, answer)
    return []


def list_unrelated_orders(inputs: Inputs, answer: str, run: Run) -> list[range]:
    """Return the sequence numbers of each program of `run` that reads only the data of other answers."""
    starts = [0, *(program.last_order for program in run.programs)]
    return [
        range(start + 1, program.last_order + 1)
        for start, program in zip(starts, run.programs, strict=False)
        if _list_read_names(run, program) and _ignores_data(inputs, answer, run, program)
    ]


def reads_only_other_files(inputs: Inputs, run: Run) -> bool:
    """Return whether `run` reads files besides its code, and none of them has the name of a data file."""
    read_names = set().union(*(_list_read_names(run, program) for program in run.programs))
    read_names -= {PurePosixPath(path.lower()).name for path in run.files}
    return bool(inputs.data and read_names) and read_names.isdisjoint(map(str.lower, inputs.data))


def reads_assigned_files(inputs: Inputs, answers: list[str], run: Run) -> bool:
    """Return whether `answers` use data files, and `run` reads each of them under its own name."""
    names = {name for answer in answers for name in inputs.once(_list_used_files, answer)}
    return bool(names) and all(map(run.has_read, names))


def _ignores_data(inputs: Inputs, answer: str, run: Run, program: ProgramInputs) -> bool:
    """Return whether `answer` uses data files, and `program` certainly read none of them."""
    read_names = _list_read_names(run, program)
    # Any other file may be the student's own copy of the data.
    if program.read_paths is None or not read_names < {name.lower() for name in inputs.data}:
        return False
    used_names = inputs.once(_list_used_files, answer)
    # A rubric may list one file under two names.
    contents = [inputs.data[name] for name in used_names]
    names = (name for name, content in inputs.data.items() if any(_is_equal(content, x) for x in contents))
    return bool(used_names) and read_names.isdisjoint(map(str.lower, names))


def _is_equal(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray):
        return one is other or (isinstance(other, np.ndarray) and np.array_equal(one, other))
    return one is other or (isinstance(one, bytes) and isinstance(other, bytes) and one == other)


def _list_read_names(run: Run, program: ProgramInputs) -> set[str]:
    """Return the lower-case names of the files other than code that `program` read."""
    paths = (PurePosixPath(path.lower()) for path in program.read_paths or () if path not in run.sources)
    return {path.name for path in paths if path.suffix not in _CODE_SUFFIXES}


def _list_used_files(inputs: Inputs, answer: str) -> list[str]:
    graph, data = get_graph(inputs), _RecordingData(inputs.data)
    data.used_names = set()
    if answer not in graph.declared and not callable(getattr(inputs.reference, answer, None)):
        return []
    for node in graph.get_ancestry([answer]):
        if node.step.name not in graph.declared:
            function = getattr(inputs.reference, node.step.name)
            function(GraphInputs(inputs.reference, inputs.parameters, data, inputs.readings))
            continue
        for value in node.constants.values():
            has_all = value is inputs or value is inputs.data
            data.used_names |= {name for name, content in inputs.data.items() if has_all or content is value}
    return sorted(data.used_names)
