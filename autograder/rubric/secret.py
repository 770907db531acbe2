"""The assignment's secret, from which all hidden inputs derive."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path

from autograder.model.errors import UsageError


def get_secret_path(rubric_path: Path) -> Path:
    return rubric_path.parent / ".numgrade" / "secret"


def load_secret(rubric_path: Path) -> bytes:
    path = get_secret_path(rubric_path)
    try:
        if not path.exists():
            _create_secret(path)
        secret = path.read_bytes().strip()
    except OSError as error:
        raise UsageError(
            f"The assignment's secret is kept in {path}, which cannot be used: {error}"
        ) from error
    if not secret:
        raise UsageError(f"{path} is empty, so anyone could derive the hidden inputs. Restore or delete it.")
    return secret


def _create_secret(path: Path) -> None:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    (path.parent / ".gitignore").write_text("*\n")
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        draft.write(secrets.token_hex(32).encode())
        draft.flush()
        # Of two graders that start together, the first to link wins, and both read its secret.
        with contextlib.suppress(FileExistsError):
            os.link(draft.name, path)
