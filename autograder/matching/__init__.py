"""Decides which recorded value is the answer."""
