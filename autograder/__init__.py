"""The grading engine. It knows no assignment."""
