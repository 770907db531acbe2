"""The part of the PDF reader that opens the student's file. It runs in the sandbox, without the rubric."""
