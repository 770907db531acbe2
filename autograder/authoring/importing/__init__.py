"""Converts nbgrader and otter notebooks to assignments."""
