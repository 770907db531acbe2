"""Runs a submission's programs in the sandbox, and caches the runs."""
