"""The environment variables that make runs repeatable."""

import os

RUN_VARIABLES = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "PYTHONNOUSERSITE": "1",
    "LANG": "C.UTF-8",
    "USER": "student",
    "MPLBACKEND": "Agg",
    "JOBLIB_MULTIPROCESSING": "0",  # Its workers would each load the libraries again, and need /proc.
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    "FONTCONFIG_FILE": os.devnull,  # It would name fonts in directories that a run cannot read.
    "MALLOC_ARENA_MAX": "1",
    **dict.fromkeys(
        ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
    ),
}
