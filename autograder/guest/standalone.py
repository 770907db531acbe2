"""Runs one job in a new interpreter, without confinement. It uses no module that only Unix has.

The arguments are the entry (`module:name`), the file that holds the job, and the file for the records.
Standard input and output are the job's channel, and standard error receives what the program prints.
"""

import os
import pkgutil
import signal
import sys
from pathlib import Path

import msgpack

_BINARY = getattr(os, "O_BINARY", 0)


def _ignore_call(*_: object, **__: object) -> None:
    return None


def _provide_unix_functions() -> None:
    """Let the recorder start on Windows, which has neither forks nor CPU timers."""
    vars(os).setdefault("register_at_fork", _ignore_call)
    vars(signal).setdefault("setitimer", _ignore_call)
    vars(signal).setdefault("ITIMER_PROF", 2)
    vars(signal).setdefault("SIGPROF", signal.SIGABRT)


def main() -> None:
    entry, job_path, records_path = sys.argv[1:]
    del sys.argv[1:]
    exit_process = os._exit
    job = msgpack.unpackb(Path(job_path).read_bytes(), strict_map_key=False)
    job["channel"] = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _provide_unix_functions()
    pkgutil.resolve_name(entry)(job, os.open(records_path, os.O_RDWR | os.O_APPEND | _BINARY))
    sys.stdout.flush()
    exit_process(0)


if __name__ == "__main__":
    main()
