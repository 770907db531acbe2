"""The code that shares a process with student code. It imports nothing from the rest of the grader."""
