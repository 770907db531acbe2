"""Packs the running numgrade as a wheel, whether it was installed from one or runs from a checkout."""

import base64
import hashlib
import importlib.metadata

from autograder.platforms.zip_archive import pack_zip
from autograder.sandbox.read_allowlist import PACKAGE_PARENT

_PACKAGES = ("autograder", "reference")
_TAG = "py3-none-any"


def build_wheel() -> tuple[str, bytes]:
    """Return the wheel's file name and content."""
    installed = importlib.metadata.distribution("numgrade")
    name = f"numgrade-{installed.version}"
    info = f"{name}.dist-info"
    files = {
        path.relative_to(PACKAGE_PARENT).as_posix(): path.read_bytes()
        for package in _PACKAGES
        for path in (PACKAGE_PARENT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    for part in ("METADATA", "entry_points.txt"):
        files[f"{info}/{part}"] = (installed.read_text(part) or "").encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {_TAG}\n".encode()
    record = [f"{path},sha256={_compute_digest(files[path])},{len(files[path])}\n" for path in sorted(files)]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return f"{name}-{_TAG}.whl", pack_zip(files)


def _compute_digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
