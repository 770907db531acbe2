"""Removes a trailing comment that does not change a value, as in "3.2 (the smallest)"."""

import re

_TRAILING_COMMENT = re.compile(
    r"\s*\((?=[^()]*(?:[a-z]{4}|[a-z]{2} [a-z]{2}|[ds]\. ?[pf]|%))[^()]*\)$"
    r"|\s(?:in|for|up to|to|as|which|because|since|exactly|approx\w*|rounded|the)\b[^()]*$"
)
_VALUE_MODIFIER = re.compile(
    r"(?i)[\d?√*/]|\b(?:or|not?|if|unless|negative|minus|plus|times|squared?|sqrt|root|inverse|scaled"
    r"|units? of|fraction|multiple|half|twice|per|percent|dB|\w+ths|thousands?|millions?)\b"
)
_IGNORED_DIGITS = re.compile(r"[_^]\{[^{}]*\}|[\d.]+ ?(?:%|[ds]\. ?[pf]|dec|sig|digit|place)")


def strip_comment(text: str) -> str:
    """Return `text` without its trailing comment, unless the comment may modify the value."""
    comment = _TRAILING_COMMENT.search(text)
    if comment is None or _VALUE_MODIFIER.search(_IGNORED_DIGITS.sub("", comment[0])):
        return text
    return text[: comment.start()]
