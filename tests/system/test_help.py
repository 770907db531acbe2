import subprocess
import sys


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "autograder", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in modules
    assert not modules & {"numpy", "scipy", "pydantic", "flask", "jinja2", "rich", "distributed"}
