"""Finds GNU Octave among the directories that a run may read."""

import functools
import hashlib
import shutil
import sys
from pathlib import Path

OCTAVE_PACKAGE = "GNU Octave (apt-get install octave)"


def find_octave() -> str | None:
    """Return the path of `octave-cli`, or None if neither the system nor Python's prefix has it."""
    return shutil.which("octave-cli", path=f"{sys.base_prefix}/bin:/usr/bin")


@functools.cache
def hash_installation() -> str:
    """Hash Octave's executable, whose bytes hold its version, and the support files."""
    executable = find_octave()
    paths = [*([Path(executable)] if executable else []), *sorted(Path(__file__).parent.rglob("*.m"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
