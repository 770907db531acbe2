"""The upload for Gradescope, and the entrypoint that runs there."""
