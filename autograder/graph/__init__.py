"""The reference as a graph of steps, and its binding to the values that a student's program computed."""
