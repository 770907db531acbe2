"""Splits a box's text into statements, each a chain of equalities such as `c_1 = 2/3 ≈ 0.67`."""

import re
from dataclasses import dataclass

from autograder.written.comments import strip_comment
from autograder.written.tables import expand_tables
from autograder.written.values import split_outside_brackets

RELATION = "[=≈∈]"
_OPERATOR_TRANSLATION = str.maketrans(
    {
        "\u2212": "-",
        "\u2013": "-",
        "·": "*",
        "⋅": "*",
        "\u00d7": "*",
        "\u2217": "*",
        "÷": "/",
        "\u2215": "/",
        "\xa0": " ",
    }
    | {
        "≃": "≈",
        "≅": "≈",
        "≊": "≈",
        "≐": "≈",
        "≒": "≈",
        "≜": "=",
        "≔": "=",
        "‖": "|",
        "∥": "|",
        "\u2223": "|",
    }
    | dict(zip("⟨⟩\u2329\u232a", "()()", strict=True))
    | dict.fromkeys("→⟶⟹⇔⟺↔∴✓•", "⇒")
)
_STATEMENT_SEPARATOR = (
    r"[,;\n\t⇒]|(?<=[\d)\]}])\. (?=[A-Z][a-z])"
    r"|\b(?:and|or|with|where|so|hence|thus|giv(?:ing|es)|yields)\b|\bi\.e\."
    r"|(?<=\d) [<>≤≥] (?=[^\W\d][^\s<>]{0,12}[=≈])"  # as in `a = 2 > b = 1`
)
_ADJACENT_STATEMENTS = re.compile(
    r"(\d\.\d{2,}[\])]?(?:\^\{\D\})?) (?=\w_\{\d\}[=≈])"
)  # two statements, a space apart
_COPULA = r"(?<!\d):|:(?! ?\d)|(?<=[A-Za-z] \d):|\b(?:is|are|equals)\b"


@dataclass(frozen=True)
class StatementLocation:
    source: str
    page: int | None = None
    problem: int | None = None
    part: str | None = None
    step: str | None = None
    """The part that `2.` or `(ii)` would be. It proves nothing, since steps are numbered that way too."""
    section: int | None = None
    """The number on the last heading that has only a number. It may be the problem's."""
    heading_count: int = 0
    """The number of headings before this location."""


@dataclass(frozen=True)
class Statement:
    text: str
    members: tuple[str, ...]
    """The chain, in which an approximate member starts with its sign."""
    phrase: str = ""
    """Words that announce the chain: "The total" in "The total is 3"."""
    outer_members: tuple[str, ...] = ()
    """Members of the same chain that precede the box."""
    preceding_text: str = ""
    """The text since the last heading or box."""
    review_reason: str = ""
    in_prose: bool = False
    """True if its box has several sentences, so that it may be an intermediate step."""
    location: StatementLocation = StatementLocation("")

    @property
    def labels(self) -> tuple[str, ...]:
        members = (member.lstrip("≈") for member in (*self.outer_members, *self.members[:-1]))
        return tuple(member for member in members if re.search(r"[^\W\d_]", member))


def normalize_operators(text: str) -> str:
    """Return `text` with one spelling for each operator."""
    text = (
        re.sub("[-=⇐←][ \t]*⇒", "⇒", text.translate(_OPERATOR_TRANSLATION))
        .replace("**", "^")
        .replace(":=", "=")
    )
    text = re.sub(r"~ ?=|\u223c ?=|= ?\u223c|\\approx", "≈", text)
    text = re.sub(
        r"(?<![\w)\]}])\^\{(\d+)\} ?/(?:_\{(\d+)\}|(\d+)(?![\d.]))", r"{\1/\2\3}", text
    )  # a slanted fraction
    text = re.sub(r"\(\s*((?:[=≈]|or\b)[^()%]*)\)", r"\1", text)
    text = re.sub(r"[,\s]+or\s+(?=[-({\[]*[\d.])", "=", text)  # Two forms of a value must agree.
    text = re.sub(r"(?<=\.\d{3}) (?=\d{1,3}(?![\d.]))", "", text)  # digits in groups of three
    text = re.sub(r"diag ?(?=[(\[])", "", text)
    return re.sub(rf"\s*({RELATION})\s*", r"\1", text)


def parse_statements(text: str) -> list[Statement]:
    """Split `text` into statements, joining the pieces of lists and of wrapped formulas."""
    text = re.sub(r"\n(?=(?:is|are)\b)|(?:(?<=\bis)|(?<=\bare))\n", " ", text)  # a sentence that wraps
    text = _ADJACENT_STATEMENTS.sub(
        r"\1\t", expand_tables(_replace_decimal_commas(normalize_operators(text)))
    )
    pieces = [piece for piece in split_outside_brackets(_STATEMENT_SEPARATOR, text) if piece]
    chains: list[str] = []
    for piece in pieces:
        if chains and (not strip_comment(piece) or _continues_formula(chains[-1], piece)):
            chains[-1] += " " + piece
        elif chains and chains[-1].endswith(":"):
            chains[-1] += piece
        elif chains and not re.search(rf"{RELATION}|{_COPULA}", piece) and _is_numeric(piece):
            # The next entry of a list, or else the value that words have announced.
            chains[-1] += (", " if re.search(rf"\d|{RELATION}", chains[-1]) else ": ") + piece
        else:
            chains.append(piece)
    return [statement for chain in chains for statement in _parse_chain(chain.removesuffix(".").strip())]


def _continues_formula(chain: str, piece: str) -> bool:
    """Return True if `piece` continues the last formula of `chain`, after a gap or on the next row."""
    formula = re.match(r"[-+*/ ]*[^\W\d]", piece) and not re.search(rf"{RELATION}|:|[A-Za-z]{{2}}", piece)
    return bool(formula and re.search(RELATION, chain))


def _is_numeric(piece: str) -> bool:
    return bool(re.match(r"(about |approximately )?[-+±(\[{√. ]*(\d|sqrt)", piece))


def _replace_decimal_commas(text: str) -> str:
    """Rewrite `0,4` as `0.4` if `text` has no decimal point. The ambiguous `1,234` is unchanged."""
    if re.search(r"\d\.\d", text):
        return text
    return re.sub(r"(?<![\d,])(?![1-9]\d{0,2},\d{3}(?!\d))(\d+),(\d+)(?![\d]|,\d)", r"\1.\2", text)


def _parse_chain(chain: str) -> list[Statement]:
    *before, last = split_outside_brackets(_COPULA, chain)
    earlier = [Statement(part, split_members(part)) for part in before if re.search(RELATION, part)]
    phrase = " ".join(part for part in before if not re.search(RELATION, part))
    return [
        *earlier,
        Statement(chain, split_members(re.sub(r"^(?:about |approximately |[~\u223c])", "≈", last)), phrase),
    ]


def split_members(chain: str) -> tuple[str, ...]:
    """Return the members of `chain` between its relations. An approximate one keeps its sign."""
    members = split_outside_brackets("[=∈]|(?=≈)", chain)
    return tuple(members[1:] if len(members) > 1 and not members[0] else members)
