"""Opens an archive as a tree. Nothing is extracted, so no name in it can reach the disk."""

import bz2
import gzip
import io
import lzma
import re
import stat
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO, Any, cast

from autograder.intake import limits, names
from autograder.intake.limits import SubmissionError
from autograder.intake.tree import LINK_REASON, Directory, File, PathNode, RejectedNode
from autograder.model.limits import MB

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZIP_SIGNATURE = b"PK\x03\x04"
_INDEX_ENTRY_SIGNATURE = b"PK\x01\x02"
_UTF8_FLAG = 0x800
_DOUBLE_BYTE_ENCODINGS = ("cp932", "gbk")
_LATIN_DIRECTORY_END = re.compile(rb"[A-Za-z][\x80-\xff]\\")
_INDEX_BYTES_PER_ENTRY = 160


class ArchiveStack(ExitStack):
    """Keeps archives open, and bounds their total size and entry count at `factor` times the limits."""

    def __init__(self, factor: int = 1) -> None:
        super().__init__()
        self._max_mb, self._max_entries = limits.MAX_ARCHIVES_MB * factor, limits.MAX_ARCHIVE_ENTRIES * factor
        self._byte_count = self._entry_count = 0

    def open_archive(self, name: str, file: File) -> Directory:
        """Return the root of the archive `file`, called `name`, or raise `SubmissionError`."""
        try:
            return self._build_tree(self._list_members(name, file))
        except SubmissionError as error:
            raise SubmissionError(f"{name!r} {error}") from None
        except Exception as error:  # The archive libraries raise many kinds on damaged input.
            raise SubmissionError(f"{name!r} is damaged, or is not the archive that its name says") from error

    def _list_members(self, name: str, file: File) -> Iterator[tuple[str, PathNode]]:
        suffix = names.get_suffix(name)
        if suffix != ".zip" and suffix not in names.TAR_SUFFIXES:
            raise SubmissionError(f"is a {suffix} archive, which cannot be opened; hand in a .zip")
        stream = self.enter_context(file.open())
        signature = stream.read(8)  # Browsers decompress downloads without renaming them.
        stream.seek(0)
        decompressor = next((f for magic, f in _DECOMPRESSORS.items() if signature.startswith(magic)), None)
        is_zip = signature.startswith(_ZIP_SIGNATURE) or (suffix == ".zip" and not decompressor)
        if decompressor:
            stream = self._copy_to_temporary_file(self.enter_context(decompressor(stream)))
        elif type(stream) is not io.BufferedReader:
            # Each backward seek in a compressed member would decompress it again.
            stream = self._copy_to_temporary_file(stream)
        reader = _BoundedReader(stream, self._max_entries * _INDEX_BYTES_PER_ENTRY)
        yield from (_list_zip_members if is_zip else _list_tar_members)(cast(IO[bytes], reader))

    def _copy_to_temporary_file(self, stream: IO[bytes]) -> IO[bytes]:
        copy = self.enter_context(tempfile.SpooledTemporaryFile(64 * MB))  # noqa: SIM115
        while chunk := stream.read(MB):
            self._byte_count += len(chunk)
            if self._byte_count > self._max_mb * MB:
                raise SubmissionError(f"takes the archives past the limit of {self._max_mb} MB")
            copy.write(chunk)
        copy.seek(0)
        return copy

    def _build_tree(self, members: Iterator[tuple[str, PathNode]]) -> Directory:
        root = Directory()
        for path, node in members:
            path_parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
            if (path.startswith(("/", "\\")) and path_parts) or path[1:3] in (":/", ":\\"):
                path_parts, node = [path], RejectedNode("is a path that leaves the archive")
            elif ".." in path_parts:
                parent_index = path_parts.index("..")
                path_parts = [*path_parts[:parent_index], "/".join(path_parts[parent_index:])]
                node = RejectedNode("is a path that leaves the archive")
            if path_parts:
                self._entry_count += 1 + _insert_node(
                    root, path_parts[: 2 * limits.MAX_DIRECTORY_DEPTH], node
                )
            if self._entry_count > self._max_entries:
                raise SubmissionError(f"takes the archives past the limit of {self._max_entries:,} entries")
        return root


class _BoundedReader:
    """Rejects reads above `max_bytes` bytes. An archive's index is one read, so this bounds its parsing."""

    def __init__(self, stream: IO[bytes], max_bytes: int) -> None:
        self._stream, self._max_bytes = stream, max_bytes
        self.seek, self.tell = stream.seek, stream.tell

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size > self._max_bytes:
            raise SubmissionError(f"has an index past the limit of {self._max_bytes // MB} MB")
        return self._stream.read(size)


def _insert_node(directory: Directory, path_parts: list[str], node: PathNode) -> int:
    """Insert `node` at `path_parts` under `directory`, and return the number of directories created."""
    created_count = 0
    for part in path_parts[:-1]:
        created_count += part not in directory.members
        inner = directory.members.setdefault(part, Directory())
        if not isinstance(inner, Directory):
            directory.members[part] = RejectedNode("is both a file and a directory in the archive")
            return created_count
        directory = inner
    existing = directory.members.setdefault(path_parts[-1], node)
    if existing is not node and not (isinstance(existing, Directory) and isinstance(node, Directory)):
        directory.members[path_parts[-1]] = RejectedNode("is in the archive twice")
    return created_count


def _decode_legacy_names(members: list[zipfile.ZipInfo]) -> dict[str, str]:
    """Map names that `zipfile` decoded as CP437 to their real text, where the encoding can be inferred.

    macOS writes UTF-8 without the flag for it. In Shift-JIS and GBK, the second byte of a character can be
    0x5C, which must not be read as a directory separator.
    """
    decoded: dict[str, str] = {}
    undecoded: dict[str, bytes] = {}
    for member in members:
        if not member.flag_bits & _UTF8_FLAG:
            with suppress(UnicodeError):
                undecoded[member.filename] = member.filename.encode("cp437")
                decoded[member.filename] = undecoded[member.filename].decode()
                del undecoded[member.filename]
    uses_slashes = any("/" in member.filename for member in members)
    if not uses_slashes and any(map(_LATIN_DIRECTORY_END.search, undecoded.values())):
        return decoded
    for encoding in _DOUBLE_BYTE_ENCODINGS:
        with suppress(UnicodeError):
            candidates = {name: raw.decode(encoding) for name, raw in undecoded.items()}
            if any(text.count("\\") < name.count("\\") for name, text in candidates.items()):
                return decoded | candidates
    return decoded


def _list_zip_members(stream: IO[bytes]) -> Iterator[tuple[str, PathNode]]:
    archive = zipfile.ZipFile(stream)
    decoded_names = _decode_legacy_names(archive.infolist())
    for member in archive.infolist():
        # `zipfile` accepts a corrupt length field, which makes this entry absorb the ones after it.
        if _INDEX_ENTRY_SIGNATURE in member.comment + member.extra:
            raise zipfile.BadZipFile(f"the index entry of {member.filename!r} overlaps the next one")
        name = decoded_names.get(member.filename, member.filename)
        if name.endswith(("/", "\\")):
            yield name, Directory()
        elif stat.S_ISLNK(member.external_attr >> 16):
            yield name, RejectedNode(LINK_REASON)
        elif member.flag_bits & 1:
            yield name, RejectedNode("is encrypted; hand in an archive without a password")
        elif member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile puts no bound on the memory that the other methods take.
            yield name, RejectedNode("is compressed in an unusual way; hand in an ordinary .zip")
        else:
            yield name, File(member.file_size, partial(archive.open, member))


def _list_tar_members(stream: IO[bytes]) -> Iterator[tuple[str, PathNode]]:
    archive = tarfile.TarFile(fileobj=stream)
    for member in archive:
        if member.isdir():
            yield member.name, Directory()
        elif member.isfile():
            opener = cast(Callable[[], IO[bytes]], partial(archive.extractfile, member))
            yield member.name, File(member.size, opener)
        else:
            yield member.name, RejectedNode(LINK_REASON)
