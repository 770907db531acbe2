import gc
import os
import signal

import pytest

lazy from tests.support.grading import ROOT, Grader, copy_assignment

_DIRECTORY_ORDER = ("assignments", "system", "integration", "unit")
"""The slowest files start first, so that all workers finish at about the same time."""

# A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# As in `grade`. OpenBLAS reads its variable when NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000)


def pytest_configure(config):
    config.option.loadscopereorder = False  # pytest-xdist would order the files by their number of tests.


def pytest_collection_modifyitems(config, items):
    def get_rank(item):
        parts = item.path.relative_to(config.rootpath).parts
        return next((rank for rank, name in enumerate(_DIRECTORY_ORDER) if name in parts), 0)

    items.sort(key=get_rank)


@pytest.fixture(scope="session")
def rubric(tmp_path_factory):
    """The default rubric, in a directory of its own with a fixed secret."""
    return copy_assignment(ROOT / "rubric.yaml", tmp_path_factory.mktemp("regression"))


@pytest.fixture(scope="session")
def grader(rubric):
    with Grader(rubric) as instance:
        yield instance
