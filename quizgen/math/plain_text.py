"""Formulas as plain text, such as `P(A ∣ B) = 1/5`, for wherever mathematics cannot be typeset."""

import re
from collections.abc import Iterator
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from quizgen.math.line_breaking import estimate_width, is_spaced_operator
from quizgen.math.mathml import convert_to_mathml

_OPERATORS = {"mfrac": "/", "msub": "_", "munder": "_", "msup": "^", "msubsup": "_^", "munderover": "_^"}
_FACTOR_START, _FACTOR_END = re.compile(r"[\w(\[√]"), re.compile(r"[\w)\]!]$")
# A number, a name, a call such as `P(A)`, or a parenthesized expression.
_ATOM = re.compile(r"[\d.]*|[^\W\d]\w*|([A-Z]\w*)?\([^()]*\)")
_PRIMES = frozenset("′″‴")
_COMBINING_ACCENTS = str.maketrans("ˆ¯˜\u0332", "\u0302\u0304\u0303\u0304")


def format_latex_as_text(latex: str) -> str:
    """Return the formula `latex` as plain text."""
    return format_mathml_as_text(convert_to_mathml(latex)).strip()


@lru_cache(maxsize=20_000)
def format_mathml_as_text(mathml: str) -> str:
    """Return the `<math>` element `mathml` as plain text. Raise ParseError if it is not well-formed XML."""
    return re.sub(r"\s+", " ", _format_element(fromstring(mathml)))


def _format_element(element: Element) -> str:
    if not len(element):
        text = (element.text or "").strip("\u2061\u2062\u2063")
        if is_spaced_operator(element):
            return f" {text} "
        return ", " if text == "," and not element.attrib else text or " " * (estimate_width([element]) > 0)
    first, *rest = children = [_format_element(child) for child in element]
    if element.get("linethickness") == "0":
        return " choose ".join(children)
    if element.tag in _OPERATORS and not _PRIMES.issuperset(rest):
        if element.tag == "mfrac" or element[0].tag == "mfrac":
            first = _parenthesize(first)
        return first + "".join(map(str.__add__, _OPERATORS[element.tag], map(_parenthesize, rest), strict=False))
    if element.tag in ("mtable", "mtr"):
        return " ".join(children)
    text = "".join(_separate_factors(element, children)).translate(_COMBINING_ACCENTS)
    return "√" + _parenthesize(text) if element.tag == "msqrt" else text


def _separate_factors(row: Element, texts: list[str]) -> Iterator[str]:
    """Yield `texts` so that no factor runs into an adjacent fraction or script: `(1/6)(1/5)`, `p^2 q`."""
    for index, (element, text) in enumerate(zip(row, texts, strict=True)):
        follows_factor = index > 0 and bool(_FACTOR_END.search(texts[index - 1]))
        next_text = "".join(texts[index + 1 : index + 2])
        if element.tag == "mfrac" and (follows_factor or _FACTOR_START.match(next_text)):
            yield _parenthesize(text)
        else:
            yield text + " " * (element.tag in _OPERATORS and next_text[:1].isalnum())


def _parenthesize(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text.strip()})"
