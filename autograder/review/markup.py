"""Converts students' Markdown, mathematics and code to HTML that is safe to insert into the app."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.texmath import texmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import TextLexer, get_lexer_for_filename
from pygments.util import ClassNotFound

MAX_MARKUP_LENGTH = 300_000
"""Without embedded images. Longer Markdown or HTML is shown as plain text."""
MAX_TAG_COUNT = 10_000
MAX_FORMULA_LENGTH = 4_000
MAX_HIGHLIGHTED_LENGTH = 100_000

type ImageResolver = Callable[[str], str | None]
"""Returns the URL for the `src` that a student wrote, or None if the image was not handed in."""

_DATA_URL = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")
_MATH_TAGS = {
    *("math", "menclose", "merror", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded"),
    *("mphantom", "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup"),
    *("mtable", "mtd", "mtext", "mtr", "munder", "munderover"),
}
_MATH_ATTRIBUTES = {
    *("accent", "accentunder", "columnspan", "data-style", "display", "displaystyle", "form", "largeop"),
    *("linethickness", "lspace", "mathvariant", "maxsize", "minsize", "movablelimits", "notation"),
    *("rspace", "scriptlevel", "stretchy", "symmetric", "width"),
}
_MATH_CONVERTER = LatexToMathML(allow_unreliable_rendering=True, ignore_unknown_commands=True)


def render_markdown(text: str, resolve_image: ImageResolver) -> Markup:
    """Return `text` as sanitized HTML, with its formulas as MathML."""
    return _render_safely(text, _MARKDOWN.render, resolve_image)


def sanitize_html(html: str) -> Markup:
    """Return `html` without scripts, styles, forms and references to anything but embedded images."""
    return _render_safely(html, str, lambda _: None)


def highlight_lines(text: str, file_name: str) -> list[Markup]:
    """Return each line of `text` as HTML, highlighted in the language that `file_name` implies."""
    suffix = PurePosixPath(file_name).suffix.lower() if len(text) <= MAX_HIGHLIGHTED_LENGTH else ""
    html = highlight(text, _get_lexer(suffix), HtmlFormatter(nowrap=True))
    return [Markup(line) for line in html.removesuffix("\n").split("\n")]


@lru_cache(256)
def _get_lexer(suffix: str) -> Lexer:
    try:
        lexer: Lexer = get_lexer_for_filename(f"file{suffix}", stripnl=False)
    except ClassNotFound:
        lexer = TextLexer(stripnl=False)
    return lexer


def _render_safely(text: str, convert: Callable[[str], str], resolve_image: ImageResolver) -> Markup:
    embedded: dict[str, str] = {}

    def extract_image(match: re.Match[str]) -> str:
        embedded[name := f"embedded-image-{len(embedded)}"] = match[0]
        return name

    def filter_attribute(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return embedded.get(value) or resolve_image(value)
        return None if attribute == "href" and not value.startswith(("http://", "https://")) else value

    text = _DATA_URL.sub(extract_image, text)  # The parsers are slow on long URLs.
    if len(text) > MAX_MARKUP_LENGTH or text.count("<") > MAX_TAG_COUNT:
        return Markup("<pre>{}</pre>").format(text)
    html = nh3.clean(
        convert(text),
        tags=nh3.ALLOWED_TAGS - {"map", "area", "nav", "header", "aside"} | _MATH_TAGS,
        attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
        attribute_filter=filter_attribute,
        set_tag_attribute_values={"a": {"target": "_blank"}},
        url_schemes={"http", "https", "attachment", "data"},
    )
    return Markup(html)


def _render_formula(latex: str, is_display: bool) -> str:
    """Return `latex` as MathML, or as its source if it cannot be converted."""
    latex = re.sub(r"(\\(?:begin|end)\{)eqnarray", r"\1align", latex)
    try:
        if len(latex) <= MAX_FORMULA_LENGTH:
            mathml = _MATH_CONVERTER.convert_with_local_state(latex, displaystyle=is_display)
            # The content security policy forbids style attributes. work.css selects on these.
            return mathml.replace(' style="', ' data-style="')
    except LatexError:
        pass
    return f"<code>{escape(latex)}</code>"


def _build_markdown_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.use(texmath_plugin, delimiters="brackets").use(amsmath_plugin)
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False, allow_blank_lines=False)

    def render_token(renderer: Any, tokens: Any, index: int, options: Any, environment: Any) -> str:
        return _render_formula(tokens[index].content, tokens[index].type != "math_inline")

    for name in ("math_inline", "math_inline_double", "math_block", "math_block_eqno", "amsmath"):
        parser.add_render_rule(name, render_token)
    return parser


_MARKDOWN = _build_markdown_parser()
