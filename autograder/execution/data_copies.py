"""Puts a run's data into the student's own copies of the data files, in each copy's form."""

import contextlib
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from autograder.execution.copy_formats import MAX_COPY_BYTES, Arrays, read_npy, read_npz, read_text_table
from autograder.execution.copy_matching import Columns, list_columns, resembles_data, substitute_data
from autograder.model.errors import UsageError
from autograder.rubric.assignment import Assignment
from autograder.rubric.data import parse_data, serialize_data
from autograder.trace.run import VISIBLE

MAX_PARSED_BYTES = 2 * MAX_COPY_BYTES
MAX_PARSED_FILES = 100
MAT_HEADER_LENGTH = 116

_TEXT_SUFFIXES = ("", ".csv", ".tsv", ".txt", ".dat", ".data", ".dta", ".asc", ".json")
_ARRAY_SUFFIXES = (".npy", ".npz", ".mat")
_OPAQUE_SUFFIX = re.compile(r"\.(?:xls[xmb]?|ods|pkl|pickle|p|h5|hdf5?|parquet|feather|zip|gz|bz2|xz)")


class StaleCopyError(Exception):
    """A file may be a copy of the assignment's data, and the run's data cannot be written into it."""


class DataCopyUpdater:
    def __init__(
        self, assignment: Assignment, run_index: int, read_mat: Callable[[bytes], Arrays | None]
    ) -> None:
        """`read_mat` returns the variables of a MAT-file, or None if they are not all numeric."""
        self._assignment = assignment
        self._run_index = run_index
        self._read_mat = read_mat
        self._data = assignment.get_data_files(run_index)
        self._parsed_sizes: list[int] = []

    @cached_property
    def _source_files(self) -> list[Mapping[str, bytes]]:
        """The versions of the data that students may have: the graded one, and the one before `--data`."""
        paths = (self._assignment.directory / relative for relative in self._assignment.rubric.data)
        originals = {path.name: path.read_bytes() for path in paths if path.is_file()}
        return [self._assignment.data, *([originals] if originals != self._assignment.data else [])]

    @cached_property
    def _sources(self) -> list[Columns]:
        sources = [_list_data_columns(self._assignment.get_inputs(VISIBLE).data)]
        for files in self._source_files[1:]:
            with contextlib.suppress(UsageError):
                sources.append(_list_data_columns({name: parse_data(name, x) for name, x in files.items()}))
        return sources

    @cached_property
    def _target(self) -> Columns:
        return _list_data_columns(self._assignment.get_inputs(self._run_index).data)

    def update_file(self, path: str, content: bytes) -> bytes:
        """Return the submitted file at `path` for this run. A file that is not a copy keeps its `content`.

        Raise `StaleCopyError` for a possible copy that cannot be updated.
        """
        file = PurePosixPath(path.lower())
        start = MAT_HEADER_LENGTH if file.suffix == ".mat" else 0
        for name, data in self._data.items():
            is_placeholder = not content.strip() or content.startswith(b"version https://git-lfs")
            if name.lower() == file.name and is_placeholder:
                return data
            if content and any(
                files.get(name, b"")[start:] == content[start:] for files in self._source_files[:1]
            ):
                return data
        same_name = next((name for name in self._data if name.lower() == file.name), None)
        if same_name and self._is_text_equal(same_name, content):
            return self._data[same_name]
        if file.suffix in (*_TEXT_SUFFIXES, *_ARRAY_SUFFIXES):
            self._parsed_sizes.append(min(len(content), MAX_COPY_BYTES))
            is_over_budget = (
                len(self._parsed_sizes) > MAX_PARSED_FILES or sum(self._parsed_sizes) > MAX_PARSED_BYTES
            )
            if is_over_budget or len(content) > MAX_COPY_BYTES:
                raise StaleCopyError(path)
            is_text = file.suffix in _TEXT_SUFFIXES
            if (
                updated := self._update_text(content)
                if is_text
                else self._update_arrays(file.suffix, content)
            ):
                return updated
            if any(file.stem == PurePosixPath(name.lower()).stem for name in self._data):
                raise StaleCopyError(path)
        if same_name and any(files.get(same_name) == content for files in self._source_files):
            return self._data[same_name]
        if same_name or _OPAQUE_SUFFIX.fullmatch(file.suffix):
            raise StaleCopyError(path)
        return content

    def _is_text_equal(self, name: str, content: bytes) -> bool:
        """Return whether `content` is a version of the table `name`, apart from line endings."""
        lines = content.rstrip().splitlines()
        if lines == self._assignment.data.get(name, b"").rstrip().splitlines():
            return True
        has_text_columns = (
            getattr(self._assignment.get_inputs(VISIBLE).data.get(name), "dtype", None) == np.object_
        )
        return has_text_columns and lines == self._source_files[-1].get(name, b"").rstrip().splitlines()

    def _substitute_array(self, array: Any) -> Any:
        results = (substitute_data(array, source, self._target) for source in self._sources)
        return next((result for result in results if result is not None), None)

    def _resembles_data(self, array: Any) -> bool:
        return any(resembles_data(array, source) for source in self._sources)

    def _has_changed_text_columns(self) -> bool:
        visible = self._assignment.get_inputs(VISIBLE).data
        return any(
            _list_text_cells(value) != _list_text_cells(visible.get(name))
            for name, value in self._assignment.get_inputs(self._run_index).data.items()
        )

    def _update_text(self, content: bytes) -> bytes | None:
        if b"\0" in content:  # UTF-16 or binary.
            raise StaleCopyError("the encoding is not supported")
        tables = list(filter(None, (read_text_table(content, mark) for mark in ".,")))
        for table in tables:
            if (values := self._substitute_array(table.values)) is not None:
                updated = table.replace_values(values)
                if updated is None or self._has_changed_text_columns():
                    raise StaleCopyError(f"the layout cannot hold data of shape {values.shape}")
                return updated
        if any(self._resembles_data(table.values) for table in tables):
            raise StaleCopyError("the numbers differ")
        return None

    def _update_arrays(self, suffix: str, content: bytes) -> bytes | None:
        if suffix == ".npy":
            arrays = None if (array := read_npy(content)) is None else {"": array}
        else:
            arrays = (
                dict(x) if (x := read_npz(content) if suffix == ".npz" else self._read_mat(content)) else None
            )
        if arrays is None:
            raise StaleCopyError(f"the {suffix} file does not hold only numeric arrays")
        updated = {}
        for name, array in arrays.items():
            if (values := self._substitute_array(array)) is not None:
                is_exact = array.dtype.kind != "f" and np.array_equal(values, np.round(values))
                updated[name] = values.astype(np.int64) if is_exact else values
            elif self._resembles_data(array):
                raise StaleCopyError(f"the numbers of {name!r} differ")
        if not updated:
            return None
        if any(not name.isidentifier() or name in ("file", "allow_pickle") for name in arrays if name):
            raise StaleCopyError(f"the variable names {list(arrays)} cannot be written")
        return serialize_data(f"copy{suffix}", updated[""] if suffix == ".npy" else arrays | updated)


def _list_text_cells(value: Any) -> list[str]:
    is_mixed_table = isinstance(value, np.ndarray) and value.dtype == object
    return [cell for cell in value.flat if isinstance(cell, str)] if is_mixed_table else []


def _list_data_columns(data: Mapping[str, Any]) -> Columns:
    """Return the columns of `data`, including the text tables whose suffix leaves them unparsed."""
    tables = {name: read_text_table(x, ".") for name, x in data.items() if isinstance(x, bytes)}
    return list_columns({**data, **{name: table.values for name, table in tables.items() if table}})
