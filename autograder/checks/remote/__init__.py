"""The test's side of calls into the student's process."""
