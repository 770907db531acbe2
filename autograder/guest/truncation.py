"""How oversized output is shortened. The recorder and the parser apply the same rules."""

import re

MAX_LOCATION_LENGTH = 100_000
"""Output is dropped only from a source line that printed more characters than this in total."""
RETAINED_PRINT_COUNT = 100
"""The number of prints that are kept at each end of such a source line's output."""
MIN_PRINT_LENGTH = 32
"""A shorter print counts as this long, which bounds the number of records."""
MAX_PRINT_LENGTH = 8000
DIGIT_PATTERN = re.compile(r"\d")
_PARTIAL_TOKEN = re.compile(r"\S*")


def shorten_text(text: str) -> tuple[str, str]:
    """Return `text` within `MAX_PRINT_LENGTH`, and the middle that was dropped. No number is cut in two."""
    if len(text) <= MAX_PRINT_LENGTH:
        return text, ""
    half_length = MAX_PRINT_LENGTH // 2
    head = _PARTIAL_TOKEN.sub("", text[:half_length][::-1], count=1)[::-1]
    tail = _PARTIAL_TOKEN.sub("", text[-half_length:], count=1)
    return f"{head}[...]{tail}", text[len(head) : len(text) - len(tail)]
