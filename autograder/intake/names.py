"""Parses and normalizes file names."""

import os
import re
import unicodedata

PYTHON_SUFFIXES = (".py", ".ipynb")
MATLAB_SUFFIXES = (".m", ".mlx")
OTHER_CODE_SUFFIXES = (".r", ".rmd", ".qmd", ".jl", ".c", ".cpp", ".java")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".heic", ".tif", ".tiff", ".webp", ".gif", ".bmp")
TEXT_DOCUMENT_SUFFIXES = (".doc", ".docx", ".odt", ".rtf", ".pages", ".tex", ".html", ".htm")
DOCUMENT_SUFFIXES = (".pdf", *TEXT_DOCUMENT_SUFFIXES, *IMAGE_SUFFIXES)
TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
ARCHIVE_SUFFIXES = (".zip", *TAR_SUFFIXES, ".rar", ".7z")

_DUPLICATE_MARKER = re.compile(
    r"(?: ?\(\d{1,3}\)|[ _-]{1,3}copy ?\d{0,3}|-[1-7]|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$"
    r"|^copy of "
)


def normalize_name(name: str) -> str:
    """Return `name` as valid Unicode in NFC, so that it is equal across file systems."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def get_basename(path: str) -> str:
    return path.rpartition("/")[2]


def get_suffix(path: str) -> str:
    """Return the lowercase suffix of `path`. `.tar.gz` and the like count as one suffix."""
    name = get_basename(path).lower()
    return next((suffix for suffix in TAR_SUFFIXES if name.endswith(suffix)), os.path.splitext(name)[1])


def get_stem(path: str) -> str:
    name = get_basename(path)
    return name[: len(name) - len(get_suffix(name))]


def get_original_stem(path: str) -> str:
    """Return the lowercase stem of `path` without duplicate markers such as ` (1)`, ` copy` or `-2`."""
    name = get_stem(path).casefold()
    for _ in range(3):
        name = _DUPLICATE_MARKER.sub("", name)
    return name.removesuffix(get_suffix(path))


def split_words(text: str) -> list[str]:
    """Return the canonical words of `text`: `Hw3Q01` and `homework_3_problem_1` give hw, 3, q, 1."""
    words = re.findall(r"[^\W\d_]+|\d+", text.casefold())
    return [word.lstrip("0") or "0" if word.isdigit() else _SYNONYMS.get(word, word) for word in words]


def contains_words(text: str, name: str) -> bool:
    """Return whether the words of `name` occur consecutively in `text`."""
    name_words = split_words(name)
    return bool(name_words) and f" {' '.join(name_words)} " in f" {' '.join(split_words(text))} "


def get_natural_sort_key(path: str) -> tuple[list[str], str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.casefold())], path


_SYNONYMS = dict.fromkeys(["question", "problem", "prob", "p", "exercise", "ex", "task"], "q") | {
    "homework": "hw",
    "assignment": "hw",
}
