"""Runs a student's program, and records what it computes, prints, plots and writes."""
