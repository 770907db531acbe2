"""The upload, unpacked into Gradescope's layout in a test's directory, and run with the tests' Python."""

import json
import shutil
import subprocess
import sys
import zipfile

from tests.support.grading import apply_replacements, write_files


class Container:
    def __init__(self, upload, root, submission):
        """`submission` is a directory, a file, or the text of each file."""
        self.root = root
        with zipfile.ZipFile(upload) as archive:
            archive.extractall(root / "source")
        (root / "run_autograder").write_text(
            apply_replacements(
                (root / "source/run_autograder").read_text(),
                ("root=/autograder", f"root='{root}'"),
                ("/opt/numgrade/bin/python", f"'{sys.executable}'"),
            )
        )
        (root / "run_autograder").chmod(0o755)
        (root / "submission").mkdir()
        if isinstance(submission, dict):
            write_files(root / "submission", submission)
        elif submission.is_dir():
            shutil.copytree(submission, root / "submission", dirs_exist_ok=True)
        else:
            shutil.copy(submission, root / "submission")
        self.command = [str(root / "run_autograder")]
        self.stdout = ""

    def run(self, command=None):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "timeout": 300}
        self.stdout = subprocess.run(command or self.command, cwd=self.root, check=True, **options).stdout
        return self.read_results()

    def read_results(self):
        return json.loads((self.root / "results/results.json").read_text(), parse_constant=_reject_constant)


def _reject_constant(constant):
    raise ValueError(f"{constant} is not JSON")


def index_tests_by_id(results):
    return {test["extra_data"]["id"]: test for test in results["tests"]}
