"""The ways in which the grader's environment can differ from the student's.

A run that meets one of them earns full credit or goes to a TA. It never earns a deduction.
"""

from typing import NamedTuple

ENVIRONMENT_MESSAGES = {
    "input": "The program needs a reply from the keyboard, which the grader does not have.",
    "arguments": "The program needs a command-line argument that the grader does not give.",
    "library_version": "The program uses a feature that the grading machine's library version lacks.",
    "python_version": "The program is written for another version of Python.",
    "data_copy": "The program reads its own copy of a data file, which has other numbers than the "
    "assignment's, or a format that the grader cannot write.",
    "ambiguous_module": "The submission has several different files for a module that the program imports.",
    "missing_file": "The program uses a file or directory that is neither submitted nor assignment data.",
    "shell_command": "The program depends on a shell command, which the grader does not run.",
    "interrupt": "The program was interrupted, perhaps from outside.",
    "network": "The program uses the network, which the grader does not allow.",
    "display": "The program needs a display, which the grader does not have.",
    "encoding": "The program reads a file in a text encoding that may be the default on another machine.",
    "octave": "The program ran under GNU Octave, which may differ from MATLAB here.",
    "octave_missing": "The grading machine lacks GNU Octave, which runs MATLAB code.",
    "mixed_languages": "The submission has code in MATLAB and in another language, which run separately.",
    "container_memory": "The program needed more memory than this container can give.",
}


class EnvironmentIssue(NamedTuple):
    kind: str
    """A key of `ENVIRONMENT_MESSAGES`."""
    detail: str = ""
    """For staff only, since student code may have written it."""
    file: str = ""
    line: int = 0

    @property
    def message(self) -> str:
        """The explanation that the student sees."""
        return ENVIRONMENT_MESSAGES[self.kind]
