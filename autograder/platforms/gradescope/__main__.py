"""What `run_autograder` calls, with the container's /autograder directory."""

import contextlib
import gc
import sys
from pathlib import Path

from autograder.platforms.gradescope.container_sandbox import RECORDER_MODULE, ContainerSandbox
from autograder.platforms.gradescope.layout import ContainerLayout
lazy from autograder.platforms.gradescope import entrypoint


def main(container: ContainerLayout) -> None:
    with ContainerSandbox(container) as sandbox:
        # Every submission is a cold start, so the server and this process import in parallel.
        with contextlib.suppress(Exception):  # `grade_container` meets the same error, and reports it.
            sandbox.preload([RECORDER_MODULE])
        gc.disable()  # Imports make little garbage.
        grade = entrypoint.grade_container  # Resolves the lazy import.
        gc.freeze()
        gc.enable()
        grade(container, sandbox)


if __name__ == "__main__":
    main(ContainerLayout(Path(sys.argv[1])))
