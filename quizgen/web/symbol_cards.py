"""The content of a symbol's card, and of the tooltip that a tap on the symbol shows."""

import json
import re
from html import unescape
from typing import NamedTuple

from markupsafe import Markup

from quizgen.core.errors import SourceText
from quizgen.document.nodes import Element, Math, Node
from quizgen.math.symbols import Symbol, SymbolTable
from quizgen.web.html import render_fragment
from quizgen.web.html_placeholders import HtmlFragment
from quizgen.web.page_context import PageContext
lazy from quizgen.templates.template_compiler import NameScope
lazy from quizgen.templates.text_template import TextTemplate

_SYMBOL_ATTRIBUTE = re.compile(r'data-symbol="([^"]*)"')
_MATH_SYMBOL = re.compile(r'<m\w+ [^<>]*?data-symbol="([^"]*)"')


class SymbolCard(NamedTuple):
    """A symbol with its rendered texts, as the macro `render_card` of `symbols.html.jinja` takes it."""

    symbol: Symbol
    glyph: Markup
    meaning: Markup
    details: dict[str, str]


def build_symbol_card(symbol: Symbol, page: PageContext) -> SymbolCard:
    """Render the texts of `symbol`. Its `code` detail stays verbatim."""
    glyph = page.render_html([Math(symbol.latex)], symbols=SymbolTable([symbol]))
    details = {
        name: source.text if name == "code" else render_inline_text(source, page)
        for name, source in symbol.details.items()
    }
    return SymbolCard(symbol, glyph, render_inline_text(symbol.meaning, page), details)


def render_inline_text(source: SourceText, page: PageContext) -> Markup:
    """Render plain text that may contain formulas and code spans."""
    nodes = TextTemplate(source, NameScope(()), "hint").render_nodes({})
    return page.render_html([*(parse_code_spans(node) if isinstance(node, str) else [node]) for node in nodes])


def parse_code_spans(text: str) -> list[Node]:
    """Split `text` into strings and a `code` element for each span in backticks."""
    return [Element("code", (part,)) if index % 2 else part for index, part in enumerate(re.split("`([^`]+)`", text))]


def render_symbol_meanings(html: str, page: PageContext) -> str:
    """Render an element that gives symbols.js the meaning of each symbol that occurs in `html`."""
    used_latex = set(map(unescape, set(_SYMBOL_ATTRIBUTE.findall(html))))
    symbols = [symbol for symbol in page.symbols if symbol.latex in used_latex]

    def render_element() -> Markup:
        meanings = {symbol.latex: render_inline_text(symbol.meaning, page) for symbol in symbols}
        return render_fragment("symbols", "render_meanings", json.dumps(meanings, ensure_ascii=False))

    return page.get_or_compute(["meanings", *map(get_card_cache_key, symbols)], render_element) if symbols else ""


def get_symbol_anchor(latex: str) -> str:
    """Return an element ID for the symbol `latex`. Each character but a letter or digit becomes its code point."""
    return "symbol-" + re.sub("[^A-Za-z0-9]", lambda match: f"_{ord(match[0]):x}_", latex)


def add_symbol_anchors(fragments: list[HtmlFragment]) -> list[HtmlFragment]:
    """Give the first occurrence of each symbol its anchor, for the glossary. Inline formulas take precedence."""
    anchored_latex = set()

    def add_anchor(match: re.Match[str]) -> str:
        if match[1] in anchored_latex:
            return match[0]
        anchored_latex.add(match[1])
        return f'{match[0]} id="{get_symbol_anchor(unescape(match[1]))}"'

    result = list(fragments)
    for index, fragment in sorted(enumerate(fragments), key=lambda item: item[1].is_block):
        result[index] = fragment._replace(html=_MATH_SYMBOL.sub(add_anchor, fragment.html))
    return result


def get_card_cache_key(symbol: Symbol) -> str:
    """Serialize everything that the card of `symbol` shows, for the key of a cache entry."""
    details = [(name, source.text) for name, source in symbol.details.items()]
    return repr([symbol.latex, symbol.role, symbol.meaning.text, details])
