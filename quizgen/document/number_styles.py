"""The styles in which text and figures show a number: fraction, decimal, percentage, money and odds."""

from collections.abc import Callable
from functools import wraps

from quizgen.core.catalogues import get_language, translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.number_formatting import (
    SIGNIFICANT_DIGITS,
    format_below_limit,
    format_fixed_point,
    format_fraction,
    format_significant,
    is_too_long,
)
from quizgen.core.number_localization import get_currency_affixes, get_percent_affixes, localize_number
from quizgen.core.rational import Number, memoize_by_ratio
from quizgen.document.value_formatting import FormattedValue, make_formatted_number
from quizgen.language.values import format_truncated
from quizgen.math.mathml import escape_latex_text

_NO_BREAK_SPACES = "\xa0\u202f"


def _memoize_style(style: Callable[..., FormattedValue]) -> Callable[..., FormattedValue]:
    """Return `style`, memoized by its number, its options and the current language."""
    call_cached: Callable[..., FormattedValue] = memoize_by_ratio(lambda number, key: style(number, *key[1]))
    return wraps(style)(lambda number, *options: call_cached(number, (get_language(), options)))


def _add_affixes(formatted: FormattedValue, prefix: str, suffix: str) -> FormattedValue:
    latex = _format_affix_latex(prefix) + formatted.latex + _format_affix_latex(suffix)
    return FormattedValue(f"{prefix}{formatted.text}{suffix}", latex, formatted.is_rounded, formatted.number)


def _format_affix_latex(affix: str) -> str:
    """Return a sign or some words as LaTeX. A no-break space beside them becomes a thin space."""
    text = affix.strip(_NO_BREAK_SPACES)
    latex = "" if not text else f"\\{text}" if text in ("$", "%") else f"\\text{{{escape_latex_text(text)}}}"
    return "\\," * (affix != affix.lstrip(_NO_BREAK_SPACES)) + latex + "\\," * (affix != affix.rstrip(_NO_BREAK_SPACES))


@_memoize_style
def style_as_fraction(number: Number) -> FormattedValue:
    """Return `number` in lowest terms, or as a decimal if it has too many digits."""
    return style_as_decimal(number) if is_too_long(number) else make_formatted_number(number, format_fraction(number))


def style_as_decimal(number: Number, digit_count: int = SIGNIFICANT_DIGITS) -> FormattedValue:
    """Return `number` as a decimal with `digit_count` significant digits."""
    return make_formatted_number(number, *format_significant(number, digit_count))


def style_as_percent(number: Number, digit_count: int = SIGNIFICANT_DIGITS) -> FormattedValue:
    """Return `number` as a percentage with `digit_count` significant digits."""
    percentage = make_formatted_number(number, *format_below_limit(number * 100, digit_count, 100))
    return _add_affixes(percentage, *get_percent_affixes())


@_memoize_style
def style_as_money(number: Number, currency: str = "$") -> FormattedValue:
    """Return `number` with the `currency` sign, with two decimal places unless it is an integer."""
    digits = format_fixed_point(max(number, -number), 0 if number.denominator == 1 else 2, ",")
    is_rounded = (number * 100).denominator != 1
    amount = _add_affixes(make_formatted_number(number, digits, is_rounded), *get_currency_affixes(currency))
    return FormattedValue(f"−{amount.text}", f"-{amount.latex}", is_rounded, number) if number < 0 else amount


@_memoize_style
def style_as_odds(ratio: Number) -> FormattedValue:
    """Return `ratio` in the form `3 to 2`, or as in `2.72 to 1` if it has too many digits."""
    if ratio < 0:
        raise QuizgenError(f"Odds cannot be negative, as {format_truncated(ratio)} is.")
    terms, is_rounded = (str(ratio.numerator), ratio.denominator), False
    if is_too_long(ratio):
        digits, is_rounded = format_significant(ratio)
        terms = localize_number(digits), 1
    text = translate_text("{successes} to {failures}", successes=terms[0], failures=terms[1])
    text = translate_text("evens") if ratio == 1 else text
    return FormattedValue(text, f"\\text{{{escape_latex_text(text)}}}", is_rounded, ratio)
