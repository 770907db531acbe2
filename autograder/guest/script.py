"""An entry that runs plain Python source and records nothing, for the sandbox's self-test."""

import sys
import types
from typing import Any


def run(job: dict[str, Any], records: int) -> None:
    """Run `job["source"]` as the main module, with `job` and `records` among its globals."""
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main).update(job=job, records=records)
    exec(compile(job["source"], "<program>", "exec"), vars(main))
