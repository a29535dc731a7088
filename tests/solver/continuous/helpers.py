"""Shortcuts for one-line models and mpmath references."""

import mpmath

from quizgen.core.real import Real


def expand_model(text):
    """Turn `a = ...; query` into a model whose last line is `answer = query`."""
    *lines, query = text.split("; ")
    return "\n".join([*lines, f"answer = {query}"])


def assert_close(value, expected, tolerance=1e-22):
    """Assert that `value` is within a relative `tolerance` of an mpmath number, even at the end of its interval."""
    midpoint, radius = (value.midpoint, value.error_bound) if isinstance(value, Real) else (value, 0)
    error = abs(mpmath.mpf(midpoint.numerator) / midpoint.denominator - expected) + float(radius)
    assert error <= tolerance * abs(expected), (value, expected)
