"""`/// anatomy | Title`: an equation, then a card for each of its symbols."""

from markdown.extensions.toc import slugify
from markupsafe import Markup

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.document.nodes import Math, Nodes, walk_nodes
from quizgen.math.symbols import Symbol
from quizgen.web.html import render_fragment
from quizgen.web.lesson_parser import Directive
from quizgen.web.page_context import PageContext
from quizgen.web.symbol_cards import build_symbol_card, get_card_cache_key, render_inline_text
lazy from quizgen.templates.text_template import TextTemplate


def render_block(block: Directive, page: PageContext) -> str:
    """Render the equation and its cards."""
    inputs = ["anatomy", block.argument, block.body.text, *block.model_source.get_cache_inputs()]
    content = page.get_or_compute([*inputs, *map(get_card_cache_key, page.symbols)], lambda: _render_body(block, page))
    return render_fragment("symbols", "render_anatomy", page.make_unique_id(get_anchor(block)), Markup(content))


def get_anchor(block: Directive) -> str:
    """Return the element ID of an `anatomy` block, without the suffix that makes it unique."""
    return slugify(f"anatomy {block.argument}", "-")


def _render_body(block: Directive, page: PageContext) -> Markup:
    name_scope, values = block.model_source.solve_model()
    nodes = TextTemplate(block.body, name_scope, "solution").render_nodes(values)
    cards = [build_symbol_card(symbol, page) for symbol in _collect_symbols(nodes, block, page)]
    title = render_inline_text(SourceText(block.argument, block.location.file, block.location.line or 1), page)
    return render_fragment("symbols", "render_anatomy_body", title, page.render_html(nodes), cards)


def _collect_symbols(nodes: Nodes, block: Directive, page: PageContext) -> list[Symbol]:
    """Return the symbols of the displayed formulas, or else of the inline ones. An undeclared symbol is an error."""
    formulas = [node for node in walk_nodes(nodes) if isinstance(node, Math)]
    if not formulas:
        raise QuizgenError("An anatomy needs an equation, between `\\[` and `\\]`.", block.location)
    symbols: dict[str, Symbol] = {}
    undeclared: dict[str, None] = {}
    for formula in [formula for formula in formulas if formula.display] or formulas:
        matched_symbols, unmatched_names = page.symbols.find_symbols(formula.latex)
        symbols |= {symbol.latex: symbol for symbol in matched_symbols}
        undeclared |= dict.fromkeys(unmatched_names)
    if undeclared:
        message = f"This equation has no card for {', '.join(f'`{name}`' for name in undeclared)}."
        message += " Declare each in a `symbols` block or in symbols.yml."
        if word := next((name for name in undeclared if len(name) > 1), None):
            message += f" Write a word as `\\text{{{word}}}`."
        raise QuizgenError(message, block.body_location)
    return list(symbols.values())
