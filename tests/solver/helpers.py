"""Shortcuts for solving a model in a test."""

from fractions import Fraction

import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.core.real import Real
from quizgen.solver.model import Model


def solve_model(text, **parameters):
    """Return the value of the last line of the model `text`."""
    return [*Model(SourceText(text, "model.md"), parameters).solve(parameters).values()][-1]


def get_error(text):
    """Return the error raised by the model `text`, which starts on line 10 of its file."""
    with pytest.raises(QuizgenError) as caught:
        Model(SourceText(text, "model.md", 10)).solve()
    return caught.value


def assert_matches(value, expected):
    """Assert that `value` equals the fraction `expected`, or an interval that agrees with the decimal to 22 digits."""
    assert isinstance(value, Real) == ("." in expected), value
    if isinstance(value, Real):
        assert abs(value.midpoint - Fraction(expected)) + value.error_bound < abs(Fraction(expected)) / 10**22
    else:
        assert value == Fraction(expected)
