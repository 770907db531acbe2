"""The errors of the number parser. Their messages are safe to show a student."""


class UnreadableNumbers(ValueError):
    """The text holds no usable numbers."""


class AmbiguousNumbers(UnreadableNumbers):
    """The text holds numbers, but they have more than one interpretation."""


def quote_text(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")
