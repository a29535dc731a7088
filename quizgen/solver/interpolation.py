"""Polynomial interpolation, with which a few signed weights stand in for a large or an unbounded count."""

from collections.abc import Sequence
from math import prod

from quizgen.core.rational import Fraction
from quizgen.language.limits import MAX_ITEMS
from quizgen.language.values import Value, require_integer
from quizgen.solver.discrete.distributions import Distribution


def evaluate_lagrange_basis(points: Sequence[int], x: int) -> list[Fraction]:
    """Return the weights w for which f(x) is the sum of w[i] f(points[i]), for each f of degree below len(points)."""
    return [
        Fraction(
            prod(x - other for other in points if other != point),
            prod(point - other for other in points if other != point),
        )
        for point in points
    ]


def interpolate_length(n: Value, degree: int) -> Distribution:
    """Return signed weights on the lengths 0 to `degree` that stand in for the length `n` of a `repeat`.

    The moments of a sum of n independent, identically distributed terms are polynomials in n.
    """
    length = require_integer(n, "The number of repeats", 0)
    if not degree < length <= MAX_ITEMS:
        return {length: 1}, 1
    return dict(enumerate(map(int, evaluate_lagrange_basis(range(degree + 1), length)))), 1
