"""What `setup.sh` calls: tries the rubric, and builds what a fresh container would build each time."""

import compileall
import contextlib
import sys
from pathlib import Path

from autograder.platforms.gradescope.layout import ContainerLayout
from autograder.rubric.load import load_assignment
from autograder.sandbox.chroot import open_chroot
from autograder.sandbox.read_allowlist import build_read_allowlist


def prepare_container(container: ContainerLayout) -> None:
    load_assignment(container.rubric).prepare_hidden_inputs()
    compileall.compile_dir(container.rubric.parent, quiet=1)
    # The machine that builds the image may have Landlock where those that run it do not.
    with contextlib.suppress(OSError), open_chroot(build_read_allowlist([container.root])):
        pass


if __name__ == "__main__":
    prepare_container(ContainerLayout(Path(sys.argv[1])))
