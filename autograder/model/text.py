"""Normalizes text for comparison."""

import unicodedata


def fold_text(text: str) -> str:
    """Return `text` case-folded and without accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()
