"""The files that a run starts with."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import PurePosixPath

from autograder.execution.copy_formats import Arrays, read_npz
from autograder.execution.data_copies import DataCopyUpdater, StaleCopyError
from autograder.guest.stale_manifest import STALE_MANIFEST
from autograder.intake.programs import normalize_program
from autograder.model.limits import Limits
from autograder.model.submission import FileMatch, Submission
from autograder.rubric.assignment import Assignment
from autograder.rubric.contents import read_support_files
from autograder.sandbox.result import SandboxCall

MAT_ENTRY = "autograder.guest.mat_reader:convert_mat_file"
MAT_LIMITS = Limits(cpu_seconds=10, wall_seconds=120)


def build_run_files(
    assignment: Assignment,
    submission: Submission,
    file_matches: Mapping[str, FileMatch],
    run_index: int,
    run_job: SandboxCall,
) -> dict[str, bytes]:
    """Return `submission` without its outputs and documents, and with the data of `run_index`.

    `run_job` runs a sandbox job, which is needed to read a student's copy of a MAT-file.
    """
    rubric = assignment.rubric
    outputs = {_get_name(rubric.files[name].path) for name in rubric.get_file_names("output")}
    documents = rubric.get_submitted_paths("document", file_matches)
    programs = rubric.get_submitted_paths("program", file_matches)
    files = {
        path: content
        for path, content in submission.files.items()
        if _get_name(path) not in outputs and path not in documents and _get_name(path) != STALE_MANIFEST
    }
    code_paths = [path for path in files if path in programs or path.endswith(".py")]
    files |= {path: normalize_program(files[path]) for path in code_paths}
    for name, content in read_support_files(assignment).items():
        files |= {str(PurePosixPath(program).parent / name): content for program in programs}
    data = assignment.get_data_files(run_index)
    if not data:
        return files

    updater = DataCopyUpdater(assignment, run_index, lambda content: _read_mat(content, run_job))
    code = b"\n".join(files[path] for path in code_paths).lower()
    stale_paths = set()
    # The parsing budget goes first to the files that the code names.
    for path in sorted(files.keys() - code_paths, key=lambda x: (_get_name(x).encode() not in code, x)):
        try:
            files[path] = updater.update_file(path, files[path])
        except StaleCopyError:
            stale_paths.add(path)

    for name, content in data.items():
        # A program is written for the form of its author's copy, whichever directory that is in.
        copies = sorted(path for path in files if _get_name(path) == name.lower())
        for path in {str(PurePosixPath(program).with_name(name)) for program in programs} - files.keys():
            files[path] = files[copies[0]] if copies else content
            if copies and copies[0] in stale_paths:
                stale_paths.add(path)
    if stale_paths:
        digests = {path: hashlib.sha256(files[path]).hexdigest() for path in sorted(stale_paths)}
        files[STALE_MANIFEST] = json.dumps(digests).encode()
    return files


def _read_mat(content: bytes, run_job: SandboxCall) -> Arrays | None:
    job = {"source": "copy.mat", "target": "copy.npz"}
    result = run_job(MAT_ENTRY, job, {job["source"]: content}, MAT_LIMITS)
    return read_npz(result.written.get(job["target"]) or b"")


def _get_name(path: str) -> str:
    return PurePosixPath(path).name.lower()
