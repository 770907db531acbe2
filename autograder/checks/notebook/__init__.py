"""Test cells of nbgrader and otter notebooks, run in the grader against the student's names."""
