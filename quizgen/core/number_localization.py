"""Spell numbers, percentages, money and lists as the current language does."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

lazy from babel.lists import format_list

from quizgen.core.catalogues import get_language, get_locale


class NumberSymbols(NamedTuple):
    """The decimal separator and the thousands separator of a language."""

    decimal: str
    group: str


_ENGLISH_SYMBOLS = NumberSymbols(".", ",")
_DECIMAL_COMMA = re.compile(r"[0-9](,|\{,\})[0-9]")
_LATEX_SEPARATORS = {".": ".", ",": "{,}", "\xa0": "\\,", "\u202f": "\\,"}


def get_number_symbols() -> NumberSymbols:
    """Return the separators of the current language."""
    return _load_number_symbols(get_language().code)


def localize_number(digits: str) -> str:
    """Convert the English spelling `digits`, such as `1,250.5`, to the current language."""
    symbols = get_number_symbols()
    if symbols == _ENGLISH_SYMBOLS:
        return digits
    return digits.translate({ord("."): symbols.decimal, ord(","): symbols.group})


def format_integer(number: int) -> str:
    """Return `number` with the thousands separator of the current language."""
    return localize_number(f"{number:,}")


def localize_latex_number(digits: str) -> str:
    """Like `localize_number`, for use inside a formula."""
    decimal, group = (_LATEX_SEPARATORS.get(symbol) or f"\\text{{{symbol}}}" for symbol in get_number_symbols())
    return digits.translate({ord("."): decimal, ord(","): group})


def get_percent_affixes() -> tuple[str, str]:
    """Return the texts before and after the digits of a percentage."""
    if (code := get_language().code) == "en":
        return "", "%"
    pattern = get_locale(code).percent_formats[None]
    return pattern.prefix[0], pattern.suffix[0]


def get_currency_affixes(currency: str) -> tuple[str, str]:
    """Return the texts before and after the digits of an amount of `currency`."""
    if (code := get_language().code) == "en" or not currency.strip():
        return currency, ""
    pattern = get_locale(code).currency_formats["standard"]
    if pattern.prefix[0] == "¤":  # The author's own space, as in "CHF ", is the only one.
        return currency, ""
    return pattern.prefix[0].replace("¤", currency.strip()), pattern.suffix[0].replace("¤", currency.strip())


def get_item_separator(items: Sequence[str]) -> str:
    """Return a comma, or a semicolon if one of `items`, which may be LaTeX, has a decimal comma."""
    return ";" if get_number_symbols().decimal == "," and any(map(_DECIMAL_COMMA.search, items)) else ","


def join_items(items: Sequence[str]) -> str:
    """Join `items` as prose does, as in `a, b and c`. Semicolons separate numbers that have a decimal comma."""
    if len(items) < 2:
        return "".join(items)
    separator, code = get_item_separator(items), get_language().code
    if code == "en":
        return f"{', '.join(items[:-1])} and {items[-1]}"
    return format_list(items if separator == "," else ["; ".join(items[:-1]), items[-1]], locale=get_locale(code))


@cache
def _load_number_symbols(code: str) -> NumberSymbols:
    if code == "en":
        return _ENGLISH_SYMBOLS
    symbols = get_locale(code).number_symbols["latn"]
    return NumberSymbols(symbols["decimal"], symbols["group"])
