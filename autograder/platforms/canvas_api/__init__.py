"""Pulls submissions from Canvas's REST API, and pushes grades and feedback to it."""
