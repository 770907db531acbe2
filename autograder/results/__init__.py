"""The output directory: reports, decisions, publishing and archiving."""
