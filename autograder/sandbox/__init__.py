"""Runs untrusted code, and returns what it did as plain data."""

lazy from autograder.sandbox.launcher import Sandbox
lazy from autograder.sandbox.probe import SandboxUnavailable, require_sandbox
lazy from autograder.sandbox.result import SandboxResult

__all__ = ["Sandbox", "SandboxResult", "SandboxUnavailable", "require_sandbox"]
