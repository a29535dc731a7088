"""Renders a LaTeX formula as a Typst equation with alt text, broken into lines if it is too wide."""

from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from quizgen.core.catalogues import Language
from quizgen.export.pdf.math_alt_text import format_alt_text
from quizgen.export.pdf.mathml_to_typst import RELATIONS, MathConverter, TypstMath, concatenate_math, get_table_cells
from quizgen.export.pdf.typst_syntax import format_array, join_expressions, quote_typst_string
from quizgen.math.symbols import SymbolTable

_INDENT_EMS = 4


class Equation(NamedTuple):
    """The Typst source of an equation, its alt text, and the LaTeX of each declared symbol in it."""

    source: str
    alt_text: str
    symbols: tuple[str, ...]


@lru_cache(maxsize=20_000)
def render_equation(latex: str, display: bool, symbols: SymbolTable, line_width: float, language: Language) -> Equation:
    """Render `latex` as a display or inline equation, for a line of `line_width` ems.

    `language` must be the current one. It is part of the cache key, because the alt text depends on it.
    """
    math = symbols.annotate_formula(latex, display)
    nodes = list(math)
    converter = MathConverter(line_width - _INDENT_EMS)
    parts = [converter.convert_node(node) for node in nodes]
    formula, alt_text = concatenate_math(parts), format_alt_text(nodes)
    if formula.width <= line_width - _INDENT_EMS:
        source = _format_call("display-equation" if display else "inline-equation", alt_text, formula)
    elif display:
        source = join_expressions([_render_lines(row, converter) for row in _split_rows(nodes)])
    else:
        source = _render_line(nodes, parts, converter.line_width, "multiline-equation")
    used_symbols = [symbol for node in math.iter() if (symbol := node.get("data-symbol"))] if symbols else []
    return Equation(source, alt_text, tuple(used_symbols))


def _format_call(function: str, alt_text: str, part: TypstMath) -> str:
    return f"{function}({quote_typst_string(alt_text)},${part.source}$)"


def _split_rows(nodes: list[Element]) -> list[list[Element]]:
    """Return the rows of an `aligned` environment with their columns merged, so that each row can be broken."""
    if len(nodes) == 1 and nodes[0].tag == "mtable" and nodes[0].get("displaystyle") == "true":
        return [[node for cell in row for node in cell] for row in get_table_cells(nodes[0])]
    return [nodes]


def _render_lines(nodes: list[Element], converter: MathConverter) -> str:
    """Break `nodes` into lines before relations. Typst wraps any operand that is wider than a line."""
    parts = [converter.convert_node(node) for node in nodes]
    relations = [index for index, node in enumerate(nodes) if index and node.tag == "mo" and node.text in RELATIONS]
    starts = [0]
    for index, end in zip(relations[1:], [*relations[2:], len(nodes)], strict=False):
        if sum(part.width for part in parts[starts[-1] : end]) > converter.line_width:
            starts.append(index)
    spans = map(slice, starts, [*starts[1:], len(nodes)], strict=True)
    lines = [_render_line(nodes[span], parts[span], converter.line_width, "equation-line") for span in spans]
    has_short_left_side = relations and concatenate_math(parts[: relations[0]]).width < 2 * _INDENT_EMS
    left_side = f"${concatenate_math(parts[: relations[0]]).source}$" if has_short_left_side else "none"
    return f"equation-chain({left_side},{format_array(lines)})"


def _render_line(nodes: list[Element], parts: list[TypstMath], line_width: float, function: str) -> str:
    """Render one line, scaled down if an unbreakable part, such as a matrix, exceeds `line_width`."""
    source = _format_call(function, format_alt_text(nodes), concatenate_math(parts))
    return (
        f"scale-to-fit({source})" if any(part.width > line_width and not part.breakable for part in parts) else source
    )
