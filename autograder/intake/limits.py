"""Size limits for one submission. Ignored files count only towards the limits on archives."""

MAX_FILES = 5_000
MAX_CONTENT_MB = 256
MAX_DIRECTORY_DEPTH = 32
MAX_NAME_BYTES = 255
MAX_ARCHIVE_DEPTH = 4
MAX_ARCHIVES_MB = 1_024
MAX_ARCHIVE_ENTRIES = 200_000

CLASS_FACTOR = 16
"""An archive of a whole class may be this many times as large."""


class SubmissionError(Exception):
    """A submission cannot be read. The message states the cause for the student and the TA."""
