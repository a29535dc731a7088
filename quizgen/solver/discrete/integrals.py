"""Expectations of polynomials in Beta variables, by the power rule alone."""

import operator
from functools import lru_cache
from itertools import pairwise, zip_longest
from typing import Any

from quizgen.core.errors import LimitError
from quizgen.core.rational import Fraction, Number
from quizgen.language.limits import budget
from quizgen.solver.discrete.polynomial import BetaVariable, Order, Polynomial, Powers

MAX_DEGREE = 2_000
MAX_COMPARED = 8

type Coefficients = list[Any]  # of t^0, t^1, ...


def compute_average(weight: Any) -> Number:
    """Return the expected value of a polynomial, or a number unchanged."""
    if type(weight) is not Polynomial:
        return weight  # type: ignore[no-any-return]
    return sum(coefficient * _average_term(*key) for key, coefficient in weight.terms.items())


def _average_term(powers: Powers, order: Order) -> Number:
    compared = {end for pair in order for end in pair if isinstance(end, BetaVariable)}
    exponents = dict.fromkeys(compared, (0, 0)) | {variable: (i, j) for variable, i, j in powers}
    result = Fraction(1)
    densities = {}
    for variable, (i, j) in exponents.items():
        shape = (variable.a - 1 + i, variable.b - 1 + j)
        result /= _integrate_monomial(variable.a - 1, variable.b - 1)
        if variable in compared:
            densities[variable] = _expand_monomial(*shape)
        else:
            result *= _integrate_monomial(*shape)
    return result * _integrate_ordered(densities, order) if densities else result


def _expand_monomial(i: int, j: int) -> Coefficients:
    """Return the coefficients of t^i (1-t)^j."""
    if i + j > MAX_DEGREE:
        raise LimitError(f"A `beta` and its flips may count at most {MAX_DEGREE:,} successes and failures in all.")
    row = [1]
    for _ in range(j):
        budget.add_steps(len(row) >> 2)
        row = list(map(operator.sub, [*row, 0], [0, *row], strict=True))
    return [0] * i + row


@lru_cache(maxsize=4096)
def _integrate_monomial(i: int, j: int) -> Number:
    # The area is symmetric in i and j, and the smaller power is faster to expand.
    return _evaluate_polynomial(_find_antiderivative(_expand_monomial(max(i, j), min(i, j))), 1)


def _integrate_ordered(densities: dict[BetaVariable, Coefficients], order: Order) -> Number:
    """Return the integral of the product of `densities` over the region that satisfies `order`.

    As t goes from 0 to 1, `masses[S]` is the mass, a polynomial in t, with which just the variables in S are below t.
    """
    if len(densities) > MAX_COMPARED:
        raise LimitError(f"At most {MAX_COMPARED} `beta` values can be compared with each other.")
    breakpoints = sorted(
        {0, 1, *(end for pair in order for end in pair if not isinstance(end, BetaVariable) and 0 < end < 1)}
    )
    groups: list[frozenset[BetaVariable]] = [frozenset()]
    for variable in densities:
        groups += [group | {variable} for group in groups]
    start_masses: dict[frozenset[BetaVariable], Number] = {frozenset(): 1}
    for start, stop in pairwise(breakpoints):
        masses: dict[frozenset[BetaVariable], Coefficients] = {}
        for group in groups:
            rate: Coefficients = []
            for last in group:
                if _can_be_next(last, group, start, stop, order):
                    rate = _add_coefficients(rate, _multiply_coefficients(masses[group - {last}], densities[last]))
            mass = _find_antiderivative(rate)
            mass[0] = start_masses.get(group, 0) - _evaluate_polynomial(mass, start)
            masses[group] = mass
        start_masses = {group: _evaluate_polynomial(mass, stop) for group, mass in masses.items()}
    return start_masses[groups[-1]]


def _can_be_next(
    variable: BetaVariable, group: frozenset[BetaVariable], start: Number, stop: Number, order: Order
) -> bool:
    for low, high in order:
        if high is variable and not (low in group if isinstance(low, BetaVariable) else low <= start):
            return False
        if low is variable and not isinstance(high, BetaVariable) and high < stop:
            return False
    return True


def _add_coefficients(left: Coefficients, right: Coefficients) -> Coefficients:
    return [a + b for a, b in zip_longest(left, right, fillvalue=0)]


def _multiply_coefficients(left: Coefficients, right: Coefficients) -> Coefficients:
    result: Coefficients = [0] * (len(left) + len(right) - 1)
    for i, a in enumerate(left):
        if a:
            budget.add_steps(len(right))
            for j, b in enumerate(right):
                result[i + j] += a * b
    return result


def _find_antiderivative(coefficients: Coefficients) -> Coefficients:
    return [0, *(Fraction(coefficient, power) for power, coefficient in enumerate(coefficients, 1))]


def _evaluate_polynomial(coefficients: Coefficients, t: Number) -> Number:
    budget.add_steps(len(coefficients))
    value: Number = 0
    for coefficient in reversed(coefficients):
        value = value * t + coefficient
    return value
