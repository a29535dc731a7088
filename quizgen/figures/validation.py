"""Argument validation and number formatting that all figures share."""

import math
from collections.abc import Callable, Collection, Iterable

from quizgen.core import real
from quizgen.core.errors import QuizgenError, format_suggestion
from quizgen.core.number_formatting import (
    approximate_rational,
    count_decimal_places,
    format_exact,
    format_fraction,
    is_too_long,
)
from quizgen.core.number_localization import localize_number
from quizgen.core.rational import Fraction, LiteralNumber, Number, get_leading_unit
from quizgen.document.number_styles import style_as_decimal, style_as_money, style_as_percent
from quizgen.document.value_formatting import format_as_text
from quizgen.language.values import Dict, Value, format_truncated, require_list, require_number

MAX_LABEL_LENGTH = 60
MAX_SIZE = 10**12
STYLES = ("auto", "fraction", "decimal", "percent", "money")

_MAX_EXACT_LENGTH = 9
_MAX_COMMON_DENOMINATOR = 1_000


def validate_label(value: Value, argument_name: str = "A label") -> str:
    """Return `value` as one line of plain text. Raise QuizgenError if a figure cannot show it."""
    text = " ".join(filter(None, format_as_text(value).replace("\n", " ").split(" ")))
    if len(text) > MAX_LABEL_LENGTH:
        raise QuizgenError(f"{argument_name} has {len(text)} characters, and a figure has room for {MAX_LABEL_LENGTH}.")
    if "\\(" in text:
        raise QuizgenError(f"{argument_name} cannot hold a formula. Type the signs themselves, as in `A + B ≤ 5`.")
    if not text.replace("\xa0", " ").isprintable():
        raise QuizgenError(f"{argument_name} holds a character that cannot be printed.")
    return text


def require_item_count(value: Value, argument_name: str, min_count: int, max_count: int) -> tuple[Value, ...]:
    """Return the items of a list, or the pairs of a dict, if there are `min_count` to `max_count` of them."""
    if type(value) is str:
        raise QuizgenError(f"{argument_name} must be a list, not {format_truncated(value)}.")
    items = tuple(value.items()) if type(value) is Dict else require_list(value, argument_name)
    if not min_count <= len(items) <= max_count:
        expected = min_count if min_count == max_count else f"from {min_count} to {max_count}"
        raise QuizgenError(f"{argument_name} must have {expected} items, not {len(items)}.")
    return items


def validate_label_pair(value: Value, argument_name: str) -> tuple[str, str]:
    """Return `value` as two labels."""
    first, second = require_item_count(value, argument_name, 2, 2)
    return validate_label(first), validate_label(second)


def require_drawable_number(value: Value, argument_name: str) -> Number:
    """Return `value` if it is 0 or its magnitude is between 1 / MAX_SIZE and MAX_SIZE."""
    value = approximate_rational(require_number(value, argument_name))
    if value and not 1 <= abs(value) * MAX_SIZE <= MAX_SIZE**2:
        raise QuizgenError(
            f"{argument_name} is too {'large' if abs(value) > 1 else 'close to 0'} to draw: {format_truncated(value)}."
        )
    return int(value) if type(value) is bool else value


def require_probability(value: Value, argument_name: str) -> Number:
    """Return `value` if it is a number from 0 to 1."""
    value = approximate_rational(require_number(value, argument_name))
    if not 0 <= value.numerator <= value.denominator:
        raise QuizgenError(f"{argument_name} must lie between 0 and 1, not {format_truncated(value)}.")
    return int(value) if type(value) is bool else value


def has_unit_sum(probabilities: Collection[Number]) -> bool:
    """Return whether `probabilities` sum to 1: exactly, unless some stand for irrational values."""
    error = abs(sum(probabilities) - 1)
    return not error or (error * 10**real.SIGNIFICANT_DIGITS <= 1 and any(map(is_too_long, probabilities)))


def require_unit_sum(probabilities: Collection[Number], argument_name: str) -> None:
    """Raise QuizgenError unless `probabilities` sum to 1."""
    if not has_unit_sum(probabilities):
        raise QuizgenError(f"{argument_name} must add up to 1, not {format_truncated(sum(probabilities))}.")


def require_choice(value: Value, argument_name: str, choices: Collection[Value]) -> Value:
    """Return `value` if it is among `choices`."""
    if value not in choices:
        hint = format_suggestion(str(value), [word for word in choices if type(word) is str])
        hint = hint or f" It is one of {format_truncated(tuple(choices))}."
        raise QuizgenError(f"{argument_name} cannot be {format_truncated(value)}.{hint}")
    return value


def normalize_selection(value: Value) -> tuple[Value, ...]:
    """Return a list, a single item or None as a tuple of the selected items."""
    return tuple(value) if isinstance(value, tuple | frozenset) else () if value is None else (value,)


def make_number_formatter(style: str, numbers: Iterable[Number] = ()) -> Callable[[Number], str]:
    """Return a formatter that is exact where that is short. In `auto`, one repeating decimal selects fractions."""
    if style == "auto" and any(count_decimal_places(value, 6) is None for value in numbers):
        style = "mixed"

    def format_number(value: Number) -> str:
        if style in ("percent", "money"):
            return format_as_text((style_as_percent if style == "percent" else style_as_money)(value))
        prefers_decimal = style != "fraction" and (style != "mixed" or type(value) is LiteralNumber)
        exact = format_exact(value) if prefers_decimal else format_fraction(value)
        if value.denominator != 1 and (len(exact) > _MAX_EXACT_LENGTH or (style == "decimal" and "/" in exact)):
            return format_as_text(style_as_decimal(value))
        return localize_number(exact).replace("-", "−")

    return format_number


def make_mass_formatter(style: str, masses: Collection[Number]) -> Callable[[Number], str]:
    """Return a formatter for comparing `masses`: fractions with a common denominator, or else decimals."""
    format_number = make_number_formatter(style, masses)
    if not any("/" in format_number(mass) for mass in masses):
        return format_number
    denominator = math.lcm(*(mass.denominator for mass in masses))
    if denominator > _MAX_COMMON_DENOMINATOR:
        return format_number if style == "fraction" else lambda mass: format_as_text(style_as_decimal(mass))
    return lambda mass: f"{mass * denominator}/{denominator}" if mass else "0"


def prefix_equals_sign(text: str) -> str:
    """Return the formatted number `text` after `=`, unless it starts with `≈`."""
    return text if text.startswith("≈") else f"=\xa0{text}"


def compute_ticks(low: Number, high: Number, max_count: int) -> list[Fraction]:
    """Return at most `max_count` + 1 evenly spaced round numbers from `low` to `high`."""
    min_step = Fraction(high - low, max_count)
    step = next(
        size * get_leading_unit(min_step) for size in (1, 2, 5, 10) if size * get_leading_unit(min_step) >= min_step
    )
    return [step * index for index in range(-(-low // step), high // step + 1)]
