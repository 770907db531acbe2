"""Errors that are the caller's to fix. Any other exception is the grader's own."""


class UsageError(Exception):
    """A bad call, rubric or staff file. The command prints the message and exits with status 2."""
