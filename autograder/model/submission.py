"""One student's work, copied into memory so that no later stage reads the original files."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from autograder.model.report import Identity


@dataclass(frozen=True)
class Submission:
    student: str
    """Unique in the class, and safe as a file name."""
    identity: Identity
    files: Mapping[str, bytes]
    """By relative POSIX path, without wrapper directories or ignored files."""
    problem: str | None = None
    """Why the submission could not be read."""
    notes: tuple[str, ...] = ()

    @cached_property
    def fingerprint(self) -> str:
        return compute_fingerprint(self.files)


@dataclass(frozen=True)
class FileMatch:
    """The submitted files that correspond to one of the rubric's files."""

    paths: tuple[str, ...] = ()
    exact: bool = False
    """Whether the file has the handout's path. If the rubric takes any name, whether code was submitted."""
    ambiguous_paths: tuple[str, ...] = ()
    """Files that could each be meant, or one in a form that cannot be read. `paths` is then empty."""
    reason: str = ""
    """Why `ambiguous_paths` cannot be run, as a clause for the student, if they are not merely ambiguous."""
    unused_paths: tuple[str, ...] = ()
    """Files that may hold more of the work, and are not run."""


def compute_fingerprint(files: Mapping[str, bytes]) -> str:
    """Return a SHA-256 digest of the paths and contents of `files`."""
    listing = [(path, hashlib.sha256(files[path]).hexdigest()) for path in sorted(files)]
    return hashlib.sha256(ascii(listing).encode()).hexdigest()
