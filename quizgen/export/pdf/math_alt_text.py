"""Converts MathML to spoken words in the current language, for the alt text of an equation."""

import unicodedata
from xml.etree.ElementTree import Element

from quizgen.core.catalogues import cache_per_language, get_language, translate_text
from quizgen.core.number_localization import join_items
from quizgen.export.pdf.mathml_to_typst import get_table_cells, is_fenced

_TOKEN_TAGS = ("mn", "mi", "mtext")


def format_alt_text(nodes: Element | list[Element]) -> str:
    """Return the non-empty alt text of the MathML `nodes`."""
    words = " ".join(_describe_row(nodes).split()).replace(" ,", ",").replace(",,", ",").replace(" \b ", ",")
    return words.strip(", ") or "space"


def _describe_row(nodes: Element | list[Element]) -> str:
    return " ".join([_describe_node(node) for node in nodes])


def _describe_node(node: Element) -> str:
    match node.tag:
        case "mn":
            return node.text or ""
        case "mo" if node.text == "," and node.get("rspace") == "0":
            return "\b"  # A placeholder for a thousands separator, which takes no spaces.
        case "mi" | "mo":
            return _get_symbol_name(node.text or "")
        case "mtext":
            return "".join(node.itertext())
        case "mphantom":
            return ""
        case "mfrac":
            numerator, denominator = map(_describe_node, node)
            if node[0].tag in _TOKEN_TAGS and node[1].tag in _TOKEN_TAGS:
                return translate_text("{top} over {bottom}", context="spoken", top=numerator, bottom=denominator)
            return translate_text(
                "the fraction {top}, over {bottom}, end fraction,", context="spoken", top=numerator, bottom=denominator
            )
        case "msqrt":
            root = translate_text("the square root of {value}", context="spoken", value=_describe_row(node))
            return _add_terminator(
                root, node[0] if len(node) == 1 else node, translate_text("end root", context="spoken")
            )
        case "mroot":
            value, index = map(_describe_node, node)
            root = translate_text("root {index} of {value}", context="spoken", index=index, value=value)
            return _add_terminator(root, node[0], translate_text("end root", context="spoken"))
        case "mtable":
            return "; ".join(" ".join(map(_describe_row, row)) for row in get_table_cells(node))
        case "mrow" if len(node) == 3 and node[1].get("linethickness") == "0" and is_fenced(node):
            top, bottom = map(_describe_node, node[1])
            return translate_text("{top} choose {bottom}", context="spoken", top=top, bottom=bottom)
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _describe_scripts(node)
    return _describe_row(node)


def _describe_scripts(node: Element) -> str:
    base, *scripts = map(_describe_node, node)
    if node.get("accent") or node.get("accentunder"):
        return f"{base} {scripts[0]}"
    if node[0].tag == "mo" and node[0].text in ("∑", "∏", "∫"):
        if scripts[1:]:
            return translate_text(
                "{operator} from {start} to {end} of", context="spoken", operator=base, start=scripts[0], end=scripts[1]
            )
        return translate_text("{operator} over {range} of", context="spoken", operator=base, range=scripts[0])
    if node.tag in ("munder", "mover", "munderover"):
        return translate_text("{base}, marked {marks},", context="spoken", base=base, marks=join_items(scripts))
    if node.tag != "msup":
        base = translate_text("{base} sub {index}", context="spoken", base=base, index=scripts[0])
        base = _add_terminator(base, node[1], translate_text("end sub", context="spoken"))
    return base if node.tag == "msub" else _describe_power(base, scripts[-1], node[-1])


def _describe_power(base: str, exponent: str, exponent_node: Element) -> str:
    if exponent == "2":
        return translate_text("{base} squared", context="spoken", base=base)
    if exponent == "3":
        return translate_text("{base} cubed", context="spoken", base=base)
    if exponent == "c":
        return translate_text("{base} complement", context="spoken", base=base)
    if exponent in (_get_symbol_name("′"), _get_symbol_name("″")):
        return f"{base} {exponent}"
    power = translate_text("{base} to the power {exponent}", context="spoken", base=base, exponent=exponent)
    return _add_terminator(power, exponent_node, translate_text("end power", context="spoken"))


def _add_terminator(text: str, operand: Element, terminator: str) -> str:
    """Append `terminator` to `text` unless `operand` is a single token, whose end is obvious."""
    return text if operand.tag in _TOKEN_TAGS else f"{text}, {terminator},"


@cache_per_language
def _load_symbol_names() -> dict[str, str]:
    names = {
        "=": translate_text("equals", context="spoken"),
        "≈": translate_text("is about", context="spoken"),
        "≠": translate_text("is not", context="spoken"),
        "<": translate_text("is less than", context="spoken"),
        ">": translate_text("is more than", context="spoken"),
        "≤": translate_text("is at most", context="spoken"),
        "≥": translate_text("is at least", context="spoken"),
        "+": translate_text("plus", context="spoken"),
        "−": translate_text("minus", context="spoken"),
        "×⋅·": translate_text("times", context="spoken"),
        "/": translate_text("over", context="spoken"),
        "±": translate_text("plus or minus", context="spoken"),
        "÷": translate_text("divided by", context="spoken"),
        "∣": translate_text("given", context="spoken"),
        "|¯\u0332": translate_text("bar", context="spoken"),
        "∩": translate_text("and", context="spoken"),
        "∪": translate_text("or", context="spoken"),
        "∈": translate_text("in", context="spoken"),
        "∉": translate_text("not in", context="spoken"),
        "∼": translate_text("is distributed as", context="spoken"),
        "∝": translate_text("is proportional to", context="spoken"),
        "→": translate_text("to", context="spoken"),
        "←": translate_text("becomes", context="spoken"),
        "⇒⟹": translate_text("implies", context="spoken"),
        "!": translate_text("factorial", context="spoken"),
        "%": translate_text("per cent", context="spoken"),
        "∑": translate_text("the sum", context="spoken"),
        "∏": translate_text("the product", context="spoken"),
        "∫": translate_text("the integral", context="spoken"),
        "⋯…": translate_text("and so on", context="spoken"),
        "′": translate_text("prime", context="spoken"),
        "″": translate_text("double prime", context="spoken"),
        "¬": translate_text("not", context="spoken"),
        "∅": translate_text("the empty set", context="spoken"),
        "λ": translate_text("lambda", context="spoken"),
        "([": translate_text("open bracket", context="spoken"),
        ")]": translate_text("close bracket", context="spoken"),
        "{": translate_text("open brace", context="spoken"),
        "}": translate_text("close brace", context="spoken"),
        "⌊": translate_text("the floor of", context="spoken"),
        "⌋": translate_text("end floor", context="spoken"),
        "⌈": translate_text("the ceiling of", context="spoken"),
        "⌉": translate_text("end ceiling", context="spoken"),
        "ˆ\u0302": translate_text("hat", context="spoken"),
        "˜\u0303": translate_text("tilde", context="spoken"),
        "˙": translate_text("dot", context="spoken"),
        "\u20d7": translate_text("vector", context="spoken"),
        "⏟⏞\u2061\u2062\u2063": "",
    }
    return {symbol: name for symbols, name in names.items() for symbol in symbols}


@cache_per_language
def _get_symbol_name(symbol: str) -> str:
    if (name := _load_symbol_names().get(symbol)) is not None:
        return name
    normalized = unicodedata.normalize("NFKC", symbol).rstrip("\ufe00\ufe01")
    # Unicode names are English. In another language, the screen reader names the symbol itself.
    if normalized.isascii() or len(normalized) != 1 or get_language().code.partition("-")[0] != "en":
        return normalized
    name = unicodedata.name(normalized, normalized).lower()
    return name.removeprefix("greek ").removeprefix("small ").replace("letter ", "").removesuffix(" symbol")
