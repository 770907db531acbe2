"""Restores the MATLAB classes of the variables in the MAT-files that the grader has written.

A variable has a class and a storage type, and MATLAB stores whole doubles as small integers. SciPy reads the
storage type and writes it back as the class, on which Octave's arithmetic would round and saturate.
"""

import io
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

lazy from scipy.io import loadmat, savemat, whosmat

_GRADER_HEADER = b"MATLAB 5.0 MAT-file".ljust(116)
_FIRST_CLASS_OFFSET = 144
_DOUBLE_CLASS = b"\x06"


def read_mat_classes(files: Mapping[str, bytes]) -> dict[str, str]:
    """Return the class of each variable in the MAT-files among `files`, unless two files disagree."""
    classes = defaultdict(set)
    for content in (content for path, content in files.items() if path.lower().endswith(".mat")):
        for name, _, class_name in whosmat(io.BytesIO(content)):
            classes[name].add(class_name)
    return {name: found.pop() for name, found in classes.items() if len(found) == 1}


def declare_first_variable_double(content: bytes) -> bytes:
    """Return the uncompressed MAT-file `content` with the class double for its first variable.

    Its storage type stays, as in a file from MATLAB. Octave cannot read 64-bit integers that way.
    """
    return content[:_FIRST_CLASS_OFFSET] + _DOUBLE_CLASS + content[_FIRST_CLASS_OFFSET + 1 :]


def restore_mat_classes(workspace: Path, classes: Mapping[str, str]) -> list[str]:
    """Give the integer variables their `classes`, in each MAT-file of the grader's under `workspace`.

    Return the variables whose original class is unknown: structs, cells, and integers not in `classes`,
    which become double.
    """
    unknown = []
    for path in [path for path in workspace.rglob("*.mat", case_sensitive=False) if path.is_file()]:
        if not path.read_bytes().startswith(_GRADER_HEADER):
            continue
        found = {name: class_name for name, _, class_name in whosmat(path)}
        integers = {name: classes.get(name, "double") for name in found if "int" in found[name]}
        unknown += [name for name in integers if name not in classes]
        unknown += [name for name in found if found[name] in ("struct", "cell")]
        if any(found[name] != class_name for name, class_name in integers.items()):
            variables = loadmat(path)
            for name, class_name in (found | integers).items():
                if variables[name].dtype.kind in "iu" and class_name != "sparse":
                    variables[name] = variables[name].astype(class_name.replace("logical", "bool"))
            # A link, unlike a rewritten file, does not count as output of the run.
            copy = Path(tempfile.mkdtemp(), path.name)
            savemat(copy, {name: variables[name] for name in found}, appendmat=False)
            path.unlink()
            path.symlink_to(copy)
    return unknown
