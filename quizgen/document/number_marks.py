"""Marks that record which numbers a text node or a formula shows, and where."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from quizgen.core.catalogues import cache_per_language
from quizgen.core.errors import QuizgenError
from quizgen.core.number_localization import localize_latex_number, localize_number
from quizgen.core.rational import Fraction, Number, parse_fraction
from quizgen.math.mathml import convert_to_mathml

_EQUALS_OR_BRACKET = re.compile(r"(=|\\approx\b)|([{(\[]|\\begin\b)|([})\]]|\\end\b)|\\.")


class NumberMark(NamedTuple):
    """The substring from `start` to `stop` shows `value`, which is exact even where the digits are rounded.

    `work_line` names the line of `work` whose value this is, or of whose value it is an item.
    """

    start: int
    stop: int
    value: Number
    work_line: str | None = None


class MarkedText(str):
    """A text node, or the LaTeX of a formula, with a mark for each interpolated number."""

    _locate_marks: Callable[[], Iterable[NumberMark]]

    @classmethod
    def create(cls, text: str, locate_marks: Callable[[], Iterable[NumberMark]]) -> Self:
        """Return `text` with marks. Most outputs never read them, so `locate_marks` is called on first use."""
        marked_text = cls(text)
        marked_text._locate_marks = locate_marks
        return marked_text

    @cached_property
    def marks(self) -> tuple[NumberMark, ...]:
        """The marks in reading order. They do not overlap."""
        return tuple(self._locate_marks())

    @cached_property
    def numbers(self) -> Sequence[NumberMark]:
        """The result of `list_numbers`."""
        literals = [
            literal
            for literal in _parse_literal_numbers(str(self))
            if not any(mark.start <= literal.start and literal.stop <= mark.stop for mark in self.marks)
        ]
        return sorted([*self.marks, *literals], key=lambda mark: mark.start)


def get_marks(text: str) -> tuple[NumberMark, ...]:
    """Return the marks of the numbers that were interpolated into `text`."""
    return text.marks if isinstance(text, MarkedText) else ()


def list_numbers(text: str) -> Sequence[NumberMark]:
    r"""Return the marks of `text`, and one for each other number in it, in reading order.

    The others have no recorded value: the author typed them, built a string from them, or combined two
    interpolations, as in `\frac{<<a>>}{<<b>>}`.
    """
    return text.numbers if isinstance(text, MarkedText) else _parse_literal_numbers(text)


def find_cut_offset(latex: str, mark: NumberMark) -> int | None:
    """Return the offset of the last top-level `=` or `≈` before `mark` at which `latex` can validly end."""
    offsets, depth = [], 0
    for match in _EQUALS_OR_BRACKET.finditer(latex, 0, mark.start):
        depth += bool(match[2]) - bool(match[3])
        if match[1] and not depth:
            offsets.append(match.start())
    for offset in reversed(offsets):
        try:
            convert_to_mathml(latex[:offset] + "=")
        except QuizgenError:  # The offset is inside a construct such as `\left ... \right`.
            continue
        return offset
    return None


@cache_per_language
def _parse_literal_numbers(text: str) -> list[NumberMark]:
    marks = []
    for match in _compile_number_pattern().finditer(text):
        *numerals, percent_sign = match.groups()
        numerator, denominator, *_ = [*map(_parse_numeral, filter(None, numerals)), 1]
        if denominator:
            marks.append(NumberMark(*match.span(), Fraction(numerator, denominator * (100 if percent_sign else 1))))
    return marks


@cache_per_language
def _compile_number_pattern() -> re.Pattern[str]:
    """Return a pattern whose groups are the numerals of a fraction or a decimal, and then any percent sign."""
    numeral = "".join(_get_numeral_patterns())
    return re.compile(
        rf"\\[dt]?frac\{{ ?({numeral}) ?\}}\{{ ?({numeral}) ?\}}"
        rf"|(?<![\w.^])(?<![_^]\{{)({numeral})(?:/({numeral}))?(?:(?:[\xa0\u202f]|\\,)?\\?(%))?"
    )


@cache_per_language
def _get_numeral_patterns() -> tuple[str, str]:
    """Return the patterns of an integer part and of a fractional part. A decimal point is valid in every language."""
    group, decimal = (
        f"{re.escape(localize_number(symbol))}|{re.escape(localize_latex_number(symbol))}" for symbol in ",."
    )
    return rf"(?:[1-9][0-9]{{0,2}}(?:(?:{group})[0-9]{{3}})+|[0-9]+)", rf"(?:(?:{decimal}|\.)[0-9]+)?"


def _parse_numeral(numeral: str) -> Fraction:
    _, integer_part, fractional_part = re.split(f"^({_get_numeral_patterns()[0]})", numeral)
    return parse_fraction(".".join(re.sub("[^0-9]", "", part) for part in (integer_part, fractional_part) if part))
