"""The files that a run may read: the Python installation, and what it needs from the system."""

import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

GRADER_PACKAGES = ("autograder", "reference", "assignments")
PACKAGE_PARENT = Path(__file__).resolve().parents[2]

_SYSTEM_PATHS = (
    *(
        "/bin",
        "/usr/bin",
        "/lib64",
        "/usr/lib64",
        "/usr/local/lib",
        "/usr/lib/locale",
        "/usr/libexec/coreutils",
    ),
    *("/usr/lib/cargo/bin", "/lib/ld-linux-aarch64.so.1", "/etc/ld.so.cache", "/etc/alternatives"),
    *("/etc/localtime", "/usr/share/zoneinfo", "/usr/share/fonts", "/usr/local/share/fonts"),
    *("/etc/mime.types", "/etc/matplotlibrc", "/usr/share/matplotlib"),
    *("/usr/share/octave", "/usr/libexec/octave", f"{sys.base_prefix}/share/octave"),
)


def find_package_directories() -> list[str]:
    """Return the directories from which the grader's interpreter imports installed packages."""
    directories = [path for path in sys.path if os.path.basename(path) in ("site-packages", "dist-packages")]
    spec = importlib.util.find_spec("msgpack")  # Finds a `pip install --target` directory, whatever its name.
    if spec and spec.origin:
        directories.append(str(Path(spec.origin).parents[1]))
    return [directory for directory in dict.fromkeys(directories) if os.path.isdir(directory)]


@dataclass(frozen=True)
class ReadAllowlist:
    roots: list[Path]
    """The trees as programs name them, perhaps through symbolic links."""
    readable_paths: list[Path]
    """Real files and directories that contain no hidden path."""
    listable_directories: list[Path]
    """Real directories that imports must list, though they may contain a hidden path."""


def build_read_allowlist(private: Iterable[Path]) -> ReadAllowlist:
    """Return what a run may read, which excludes the `private` paths and the grader's packages.

    Where an allowed tree and a private path nest, the inner one takes precedence, since a virtual
    environment may be inside the rubric's directory.
    """
    packages = [Path(directory) for directory in find_package_directories()]
    imported = [Path(os.__file__).parent, *packages]
    prefixes = {Path(prefix) for prefix in (sys.prefix, sys.base_prefix, sys.base_exec_prefix)}
    candidates = [
        *map(Path, _SYSTEM_PATHS),
        *_find_library_directories(),
        *sorted(Path("/usr/lib").glob("libGraphicsMagick*.so*")),  # Debian's Octave links to it.
        Path(sys.executable).with_name("python3"),
        *imported,
    ]
    for prefix in sorted(prefixes - {Path("/usr")}):
        candidates += [prefix / name for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    roots = [path for path in dict.fromkeys(candidates) if path.exists()]
    trees = {path.resolve() for path in roots}

    # Any other Python's packages may include a copy of the grader.
    foreign = {
        directory.resolve()
        for prefix in (*prefixes, Path("/usr"), Path("/usr/local"))
        for directory in prefix.glob("lib*/python*/*-packages")
    }
    grader_paths = [directory / name for directory in (PACKAGE_PARENT, *packages) for name in GRADER_PACKAGES]
    private_paths = {path.resolve() for path in private} - {directory.resolve() for directory in imported}
    hidden = (foreign - trees) | private_paths | {path.resolve() for path in grader_paths if path.exists()}
    hidden_ancestors = {str(parent) for path in hidden for parent in path.parents}
    names = set(map(str, hidden))
    readable_paths = {path for tree in trees for path in _exclude_hidden(str(tree), names, hidden_ancestors)}
    return ReadAllowlist(
        roots, [Path(path) for path in sorted(readable_paths)], [path.resolve() for path in imported]
    )


def _exclude_hidden(path: str, hidden: set[str], hidden_ancestors: set[str]) -> Iterator[str]:
    """Yield the largest subtrees of `path` that contain none of the `hidden` paths."""
    if path in hidden_ancestors and path not in hidden:
        for entry in list(os.scandir(path)):
            if not entry.is_symlink():
                yield from _exclude_hidden(entry.path, hidden, hidden_ancestors)
    elif path not in hidden:
        yield path


def _find_library_directories() -> list[Path]:
    """Return the C library's directory, with and without the /usr prefix."""
    mapped = (Path(line.split()[-1]) for line in Path("/proc/self/maps").read_text().splitlines())
    directory = next(path.parent for path in mapped if path.name.startswith(("libc.so", "libc-", "ld-musl")))
    path_without_usr = str(directory).removeprefix("/usr")
    return [directory, Path(path_without_usr), Path("/usr" + path_without_usr)]
