"""Packs files into a reproducible zip."""

import io
import stat
import zipfile
from collections.abc import Mapping


def pack_zip(files: Mapping[str, bytes]) -> bytes:
    """Return a zip of `files`, by path. Equal files give equal bytes, and a `#!` file is executable."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in sorted(files.items()):
            member = zipfile.ZipInfo(path)
            member.create_system = 3  # Unix, or the mode is ignored.
            member.external_attr = (stat.S_IFREG | (0o755 if content.startswith(b"#!") else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
