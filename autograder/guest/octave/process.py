"""One Octave process, with the instrumented code on its path, and the events that it sends."""

import base64
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import numpy as np

from autograder.guest.octave.instrument import FileInstrumenter, Instrumentation
from autograder.guest.octave.plots import GRAPHICS_FUNCTIONS
from autograder.guest.octave.sources import read_source

MAIN_NAME = "numgrade_main"
_MAX_LINE_BYTES = 32_000_000
_EVENT_PREFIX = b"\x1enumgrade"
_IDENTIFIER = re.compile(r"[A-Za-z]\w*", re.ASCII)
_DRIVER = """numgrade_start({}, {}, {});
try, {}; catch numgrade_error, numgrade_fail(numgrade_error); end
numgrade_finish();"""
_GRAPHICS_STUB = """function varargout = {0}(varargin)
  varargout = numgrade_graphics('{0}', nargout, varargin);
end
"""
# A run cannot read the grader's package, so the fork server loads these files for it.
_SUPPORT_FILES = {
    path.relative_to(Path(__file__).parent).as_posix(): path.read_text()
    for path in Path(__file__).parent.glob("*/*.m")
} | {f"support/{name}.m": _GRAPHICS_STUB.format(name) for name in GRAPHICS_FUNCTIONS}


class OctaveProgram:
    """The submission's code, instrumented, with `job["program"]` as its main file."""

    def __init__(self, job: dict[str, Any], workspace: Path) -> None:
        self.directory = Path(tempfile.mkdtemp())
        self.sources: dict[str, str] = {}
        self.files_by_function: dict[str, str] = {}
        self._job = job
        self._main_path = main_path = workspace / job["program"]
        # Where two files have one name, the later one wins.
        paths = sorted(
            {main_path, *filter(Path.is_file, workspace.rglob("*.m"))},
            key=lambda path: (path == main_path, path.parent == main_path.parent, path),
        )
        self.instrumentation = Instrumentation({path.stem for path in paths})
        instrumenters = {}
        for path in paths:
            file = path.relative_to(workspace).as_posix()
            self.sources[file] = read_source(path.read_bytes(), job["is_notebook"] and path == main_path)
            instrumenters[file] = FileInstrumenter(self.instrumentation, file, str(path), self.sources[file])
            if path.suffix == ".m":
                path.unlink()  # Octave prefers the current directory to its path.
        self.signature = instrumenters[job["program"]].signature
        has_valid_name = self.signature and _IDENTIFIER.fullmatch(main_path.stem)
        self.main_name = main_path.stem if has_valid_name else MAIN_NAME
        files = dict(_SUPPORT_FILES)
        for file, instrumenter in instrumenters.items():
            name = self.main_name if file == job["program"] else Path(file).stem
            for function, code in instrumenter.build_files(name).items():
                files[f"code/{function}.m"] = code
                self.files_by_function[function] = file
        for name, code in files.items():
            (self.directory / name).parent.mkdir(exist_ok=True)
            (self.directory / name).write_text(code)

    def run_command(self, executable: str, command: str, cpu_seconds: float = 0) -> Generator[list[Any]]:
        """Yield the events of running `command`, with `["text", bytes]` and a last `["exit", status]`."""
        job = self._job
        seeds = job["entropy"] % 2**31, (job["salt"] or 0) % 2**31
        setup = (
            f"warning('off', 'all'); addpath('{self.directory}/code', '{self.directory}/support');"
            f"addpath('{self.directory}/fallbacks', '-end');"
        )
        arguments = [executable, "--norc", "--quiet", "--no-history", "--no-line-editing", "--eval"]
        arguments.append(setup + _DRIVER.format(*seeds, job["largest_array"], command))
        if cpu_seconds:
            arguments = ["/bin/sh", "-c", f'ulimit -t {int(cpu_seconds) + 2}; exec "$@"', "sh", *arguments]
        with subprocess.Popen(
            arguments,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._main_path.parent,
            env=os.environ | {"OCTAVE_HISTFILE": os.devnull},
        ) as process:
            assert process.stdout
            try:
                while line := process.stdout.readline(_MAX_LINE_BYTES):
                    text, _, event = line.partition(_EVENT_PREFIX)
                    if text:
                        yield ["text", text]
                    if event:
                        yield json.loads(event, object_hook=_decode_value)
                yield ["exit", process.wait()]
            finally:
                process.kill()


def _decode_value(fields: dict[str, Any]) -> Any:
    """Return the value for one JSON object of `numgrade_encode`."""
    if "text" in fields:
        return bytes(fields["text"]).decode(errors="replace")
    if "fields" in fields:
        return dict(fields["fields"])
    array: Any = np.frombuffer(base64.b64decode(fields["real"]))
    if "imaginary" in fields:
        array = array + 1j * np.frombuffer(base64.b64decode(fields["imaginary"]))
    return np.ascontiguousarray(array.reshape(fields["shape"], order="F"))


def squeeze_vectors(value: Any) -> Any:
    """Return `value` with each row or column vector as a 1-D array, and each scalar as a number."""
    if isinstance(value, dict):
        return {key: squeeze_vectors(child) for key, child in value.items()}
    if isinstance(value, list):
        return list(map(squeeze_vectors, value))
    if isinstance(value, np.ndarray) and value.ndim == 2 and 1 in value.shape:
        return value.item() if value.size == 1 else value.ravel()
    return value
