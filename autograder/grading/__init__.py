"""One submission to its report: which runs are needed, and what their verdicts are worth."""
