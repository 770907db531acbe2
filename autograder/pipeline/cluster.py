"""Grades a class on a Dask cluster. Workers share no disk: each task carries all that it needs."""

import importlib.util
import shutil
import tempfile
import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

lazy import distributed

from autograder.grading.figures import FigurePolicy
from autograder.intake import SubmissionEntry, load_submission
from autograder.model.errors import UsageError
from autograder.model.submission import Submission
from autograder.pipeline.storage import read_stored_runs, save_result
from autograder.pipeline.worker import STARTER, SavedResult, Worker, WorkerResult
from autograder.results.output_directory import OutputDirectory, write_atomically
from autograder.rubric.contents import collect_assignment_files
from autograder.rubric.load import load_assignment
from autograder.rubric.secret import get_secret_path
from autograder.sandbox import require_sandbox

CONNECT_SECONDS = 15
TASKS_PER_THREAD = 3


@dataclass(frozen=True)
class _WorkerConfig:
    id: str
    version: str
    files: dict[str, bytes]
    rubric_name: str
    secret: bytes
    timeout: float
    confined: bool
    figure_policy: FigurePolicy
    starter_runs: bytes


def grade_on_cluster(
    worker: Worker, output: OutputDirectory, entries: Sequence[SubmissionEntry], address: str
) -> Iterator[SavedResult]:
    """Grade `entries` into `output` through the scheduler at `address`. Each thread there copies `worker`."""
    if importlib.util.find_spec("distributed") is None:
        raise UsageError("--scheduler needs Dask: install numgrade with its `cluster` extra.")
    dask: Any = distributed
    assignment = worker.assignment
    config = _WorkerConfig(
        uuid.uuid4().hex,
        version("numgrade"),
        collect_assignment_files(assignment),
        assignment.path.name,
        assignment.secret,
        assignment.rubric.limits.seconds,
        worker.confined,
        worker.figure_policy,
        read_stored_runs(output, STARTER),
    )
    with dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False) as client:
        # As a task's result it is sent once, and the scheduler can compute it again if its worker dies.
        shared_config = client.submit(_echo_config, config, pure=False)
        pending, completed = iter(entries), dask.as_completed(loop=client.loop)
        running: dict[str, SubmissionEntry] = {}

        def submit_tasks() -> None:
            free_slots = TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1) - len(running)
            for entry in islice(pending, max(free_slots, 0)):
                arguments = shared_config, load_submission(entry), read_stored_runs(output, entry.student)
                future = client.submit(_grade_submission, *arguments, pure=False)
                running[future.key] = entry
                completed.add(future)

        try:
            submit_tasks()
            for future in completed:
                entry = running.pop(future.key)
                try:
                    result = future.result()
                except dask.KilledWorker as error:
                    result = worker.report_error(load_submission(entry), str(error))
                submit_tasks()
                yield save_result(output, result)
        finally:
            client.run(_close_workers, config.id, on_error="ignore")


# The rest runs on the cluster.
_workers: dict[tuple[str, int], Worker] = {}


def _echo_config(config: _WorkerConfig) -> _WorkerConfig:
    return config


def _grade_submission(config: _WorkerConfig, submission: Submission, stored_runs: bytes) -> WorkerResult:
    key = config.id, threading.get_ident()
    if key not in _workers:
        _workers[key] = _create_worker(config)
    return _workers[key].grade(submission, stored_runs)


def _create_worker(config: _WorkerConfig) -> Worker:
    if version("numgrade") != config.version:
        raise UsageError(f"A worker has numgrade {version('numgrade')}, and this machine {config.version}.")
    if config.confined:
        require_sandbox()
    # Dask clears this directory, even after a worker is killed.
    rubric = Path(tempfile.mkdtemp(dir=distributed.get_worker().local_directory), config.rubric_name)
    for name, content in config.files.items():
        write_atomically(rubric.parent / name, content)
    write_atomically(get_secret_path(rubric), config.secret)
    assignment = load_assignment(rubric, timeout=config.timeout)
    worker = Worker(assignment, config.confined, figure_policy=config.figure_policy)
    worker.stored_starter_runs = config.starter_runs
    return worker


def _close_workers(config_id: str) -> None:
    for key in [key for key in _workers if key[0] == config_id]:
        worker = _workers.pop(key)
        worker.sandbox.close()
        shutil.rmtree(worker.assignment.directory)
