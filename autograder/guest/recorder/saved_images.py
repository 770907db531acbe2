"""Writes the image files that a program saves. A file that nothing reads gets a cheap blank placeholder."""

import contextlib
import functools
import io
import os
import re
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from autograder.guest.recorder.deferred_layout import apply_pending_layout
from autograder.guest.recorder.environment.paths import CODE_SUFFIXES
from autograder.guest.recorder.render import original_savefig

_PILLOW_FORMATS = {"png": "PNG", "jpg": "JPEG", "jpeg": "JPEG", "pdf": "PDF", "tif": "TIFF", "tiff": "TIFF"}
# A false positive costs only time.
_FILE_READERS = re.compile(
    rb"imread|imageio|read_image|load_img|Image\(|reportlab|getsize|st_size|read_bytes|fromfile|BytesIO"
    rb"|buffer_rgba|\.svg|[\"']rb\\?[\"']|(?:import|from) +(?:PIL|cv2|docx|pptx|fitz|\w*(?i:pdf)\w*)\b"
)


def has_image_reader(workspace: Path) -> bool:
    """Return whether a program in `workspace` has code that could read an image that one of them saves."""
    paths = (path for path in workspace.rglob("*") if path.suffix.lower() in CODE_SUFFIXES)
    return any(path.is_file() and _FILE_READERS.search(path.read_bytes()) for path in paths)


@functools.cache
def encode_blank_image(pillow_format: str) -> bytes:
    """Return the content of a small white image file in `pillow_format`."""
    buffer = io.BytesIO()
    Image.new("RGB", (64, 48), "white").save(buffer, pillow_format)
    return buffer.getvalue()


class ImageFileWriter:
    def __init__(self, is_always_real: bool) -> None:
        self._is_always_real = is_always_real
        self._placeholder_paths: set[str] = set()

    def write_image(self, figure: Figure, target: Any, options: dict[str, Any]) -> None:
        """Do the work of `figure.savefig(target, **options)`."""
        is_path = isinstance(target, (str, os.PathLike))
        if not self._is_always_real and type(target).__name__ == "PdfPages":
            original_savefig(Figure(), target, format="pdf")
        elif self._is_always_real or not is_path:
            apply_pending_layout(figure)
            try:
                original_savefig(figure, target, **options)
            except ValueError:
                if not matplotlib.rcParams["text.usetex"]:
                    raise
                # Math text stands in for LaTeX, and lacks one of the figure's commands.
                original_savefig(Figure(), target, format=options.get("format"))
        else:
            self._write_placeholder(os.fspath(target), options.get("format"))

    def was_placeholder_read(self) -> bool:
        """Return whether the access time of a placeholder shows that the program has read it."""
        for path in self._placeholder_paths:
            with contextlib.suppress(OSError):
                status = os.stat(path)
                if status.st_atime_ns > status.st_mtime_ns:
                    return True
        return False

    def _write_placeholder(self, path: str, image_format: str | None) -> None:
        image_format = image_format or os.path.splitext(path)[1][1:]
        if not image_format:
            image_format = matplotlib.rcParams["savefig.format"]
            path = f"{path.rstrip('.')}.{image_format}"
        buffer = io.BytesIO()
        if pillow_format := _PILLOW_FORMATS.get(image_format.lower()):
            buffer.write(encode_blank_image(pillow_format))
        else:
            original_savefig(Figure(), buffer, format=image_format)
        with open(path, "wb") as file:
            file.write(buffer.getvalue())
        self._placeholder_paths.add(os.path.abspath(path))
