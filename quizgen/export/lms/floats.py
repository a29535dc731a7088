"""Which keys and bands survive conversion to the floating-point numbers in which both LMSs store answers."""

from quizgen.answers.numeric import Band, Part
from quizgen.core.rational import Fraction

_MAX_MAGNITUDE = 10**100
# Moodle keeps 14 significant digits, which up to this magnitude is far finer than a cent.
_MAX_FIXED_POINT_MAGNITUDE = 10**9
# Moodle adds 1e-28 to every tolerance, so for a key near that size it would accept 0.
_MIN_KEY_MAGNITUDE = Fraction(1, 10**20)
# Only the end at 1 can be open. Moodle widens a band by 1e-14 there.
_OPEN_END_MARGIN = Fraction(1, 10**12)
_MAX_PROBABILITY = 1 - 2 * _OPEN_END_MARGIN


def close_band(band: Band) -> Band:
    """Return `band` with an open end replaced by a closed one just inside it."""
    return Band(band.low, band.high - _OPEN_END_MARGIN) if band.excludes_high else band


def subtract_band(band: Band, removed: Band) -> list[Band]:
    """Return the closed intervals that remain of the closed `band` without `removed`."""
    below = Band(band.low, min(band.high, removed.low - abs(removed.low or band.low) * _OPEN_END_MARGIN))
    above = Band(max(band.low, removed.high + abs(removed.high or band.high) * _OPEN_END_MARGIN), band.high)
    return [each for each in (below, above) if each.low <= each.high and not removed.contains(each.low)]


def is_in_float_range(value: Fraction) -> bool:
    """Return whether `value` is safe from overflow and underflow."""
    return is_ratio_in_float_range(value.numerator, value.denominator)


def is_ratio_in_float_range(numerator: int, denominator: int) -> bool:
    """Like `is_in_float_range`, for a ratio with a positive `denominator` that need not be in lowest terms."""
    magnitude = abs(numerator)
    return not magnitude or (denominator < magnitude * _MAX_MAGNITUDE and magnitude < denominator * _MAX_MAGNITUDE)


def is_key_representable(part: Part) -> bool:
    """Return whether floating-point numbers separate the right answers to `part` from the wrong ones."""
    if part.kind != "number":
        return abs(part.key) <= _MAX_FIXED_POINT_MAGNITUDE
    is_too_close_to_one = part.is_probability and _MAX_PROBABILITY < part.key < 1
    return not (is_too_close_to_one or 0 < abs(part.key) < _MIN_KEY_MAGNITUDE) and is_in_float_range(part.key)
