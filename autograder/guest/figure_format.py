"""The three forms of an `ImageRecord`'s content, which differ in their first bytes."""

PNG_PREFIX = b"\x89PNG"
STORED_PREFIX = b"numgrade figure\n"
"""Precedes a compressed pickle. Loading it runs the student's code, so only the sandbox may do so."""
NOT_DRAWABLE = b"not drawable"
LIMIT_REACHED = b"limit reached"
"""Stands for all further figures of the run."""

MAX_FIGURES = 50
