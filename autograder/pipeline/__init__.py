"""Intake, runs, verdicts and reports, for a whole class."""
