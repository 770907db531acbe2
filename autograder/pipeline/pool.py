"""The one process pool: forked workers that survive each other's death."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any

CAN_FORK = sys.platform == "linux"
"""Elsewhere, forking a process that has loaded NumPy is unsafe."""
_PARENT_POLL_SECONDS = 0.2

_inherited_task: Callable[[int], Any]


def run_tasks[T](
    task: Callable[[int], T], task_count: int, jobs: int | None, on_death: Callable[[int], T]
) -> Iterator[T]:
    """Yield `task(index)` for each index below `task_count`, in the order of completion.

    Up to `jobs` processes inherit `task` by fork, so only its results are pickled. A task whose process dies
    is tried again alone, and after a second death `on_death(index)` stands for its result.
    """
    global _inherited_task
    _inherited_task = task
    gc.freeze()
    if task_count == 1 or not CAN_FORK:
        yield from map(_run_task, range(task_count))
        return
    process_count = min(jobs or os.process_cpu_count() or 1, task_count)
    pending = dict.fromkeys(range(task_count))
    while pending:
        yield from _run_in_pool(pending, process_count)
        # A process died. The tasks that may have been running go one by one, so that only the cause is lost.
        for index in list(pending)[: 2 * process_count + 1]:
            single = {index: pending.pop(index)}
            yield from _run_in_pool(single, 1)
            if single:
                yield on_death(index)


def _run_in_pool(pending: dict[int, None], process_count: int) -> Iterator[Any]:
    """Yield results until the pool breaks, and remove each finished index from `pending`."""
    pool = ProcessPoolExecutor(
        process_count, multiprocessing.get_context("fork"), initializer=_exit_with_parent
    )
    try:
        futures = {pool.submit(_run_task, index): index for index in pending}
        for future in as_completed(futures):
            yield future.result()
            del pending[futures[future]]
    except BrokenProcessPool:
        return
    finally:
        if pending:
            pool.kill_workers()
        pool.shutdown(cancel_futures=True)


def _exit_with_parent() -> None:
    """Leave Ctrl-C to the parent process, and exit when the parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = os.getppid()

    def poll_parent() -> None:
        while os.getppid() == parent:
            threading.Event().wait(_PARENT_POLL_SECONDS)
        os._exit(1)

    threading.Thread(target=poll_parent, daemon=True).start()


def _run_task(index: int) -> Any:
    gc.collect()  # Reference cycles hold the previous task's runs.
    return _inherited_task(index)
