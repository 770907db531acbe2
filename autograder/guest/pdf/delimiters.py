"""Maps the character codes of TeX's extension fonts, which have no Unicode mapping, to delimiters."""

_COMMON_CODES = {
    "(": (0, 16, 18, 32, 10, 28, 42, 68),  # round, then angle brackets
    ")": (1, 17, 19, 33, 11, 29, 43, 69),
    "[": (2, 20, 34, 104),
    "]": (3, 21, 35, 105),
    "{": (8, 26, 40, 110),
    "}": (9, 27, 41, 111),
    "⎛": (48,),  # the tops of taller ones, then the pieces below
    "⎞": (49,),
    "⎡": (50,),
    "⎤": (51,),
    "⎜": (64, 66),
    "⎟": (65, 67),
    "⎢": (52, 54),
    "⎥": (53, 55),
    "|": (12, 13),
    "/": (14, 30, 44, 46),
    "√": (112, 113, 114, 115),
    "∑": (80, 88),
}
_CODES_BY_FONT: dict[bytes, dict[str, tuple[int, ...]]] = {
    b"txexs": {"⎛": (169,), "⎞": (170,), "⎜": (171, 173), "⎟": (172, 174)},
    b"Fourier-Math-Extension": {
        "(": (161, 179, 181, 195),
        ")": (162, 180, 182),
        "[": (163, 183),
        "]": (164, 184),
        "{": (169, 189),
        "}": (170, 190),
        "|": (175, 176),
        "/": (177, 193),
    },
    b"MathDesign": {
        "(": (128, 129, 130),
        ")": (138, 139, 140),
        "[": (148, 149, 150),
        "]": (151, 152, 153),
        "{": (166, 167, 168),
        "}": (169, 170, 171),
        "/": (192, 193, 194),
        "√": (198, 199, 200),
    },
    b"EUEX": {"{": (10, 12, 14), "}": (11, 13, 15)},
}


def get_delimiter(font: bytes, code: int, is_below_baseline: bool) -> str | None:
    """Return the delimiter that `code` draws in `font`, or None.

    `is_below_baseline` identifies an extension font whatever its name.
    """
    tables = [
        table
        for name, table in _CODES_BY_FONT.items()
        if name in font and (is_below_baseline or name == b"txexs")
    ]
    tables += [_COMMON_CODES] if is_below_baseline else []
    return next((shape for table in tables for shape, codes in table.items() if code in codes), None)
