"""Decodes a text file of unknown encoding."""

import logging

from bs4 import UnicodeDammit

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns about every empty file.


def decode_text(content: bytes) -> str:
    return str(UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup)
