"""Polynomials in Beta variables: the value of a `beta`, and the weight of a world that depends on one."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import Any

from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Number
from quizgen.language.limits import budget
from quizgen.language.operators import divide_values
from quizgen.language.values import NUMBER_TYPES, TYPE_DESCRIPTIONS, check_size_limit

_variable_ids = count()


class BetaVariable:
    """A random variable t on [0, 1], with density proportional to t^(a-1) (1-t)^(b-1)."""

    __slots__ = ("a", "b", "serial")

    def __init__(self, a: int, b: int) -> None:
        self.a, self.b, self.serial = a, b, next(_variable_ids)


# (t, i, j) stands for t^i (1-t)^j. With 1-t as a separate factor, a long sequence of flips is one term.
type Powers = tuple[tuple[BetaVariable, int, int], ...]
# A term counts only where low < high for each pair (low, high).
type Order = frozenset[tuple[BetaVariable | Number, BetaVariable | Number]]
type Terms = dict[tuple[Powers, Order], Number]

UNCONSTRAINED: Order = frozenset()
CONSTANT: tuple[Powers, Order] = ((), UNCONSTRAINED)


class InexactBetaError(QuizgenError):
    """A use of `beta` has no solution in polynomials."""


def make_beta_error(reason: str) -> InexactBetaError:
    """Return the error for a use of `beta` that has no exact solution, for this `reason`."""
    return InexactBetaError(f"This use of `beta` cannot be solved exactly: {reason}.")


class Polynomial:
    """A non-constant polynomial. Arithmetic that cancels every variable returns a plain number."""

    __slots__ = ("terms",)

    def __init__(self, terms: Terms) -> None:
        self.terms = terms

    def __add__(self, other: Any) -> Any:
        return self if type(other) is int and other == 0 else sum_polynomials([self, other])

    def __mul__(self, other: Any) -> Any:
        if type(other) is int and other == 1:
            return self
        others = get_terms(other)
        budget.add_steps(16 + 4 * len(self.terms) * len(others))
        terms: Terms = {}
        for (powers, order), coefficient in self.terms.items():
            for (other_powers, other_order), factor in others.items():
                combined_order = order | other_order if other_order else order
                if not (order and other_order) or _is_satisfiable(combined_order):
                    key = (_multiply_powers(powers, other_powers), combined_order)
                    terms[key] = terms.get(key, 0) + coefficient * factor
        return simplify_terms(terms)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + other * -1

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        if type(other) not in NUMBER_TYPES:
            raise make_beta_error("it divides by a `beta`")
        return self * divide_values(1, other)

    def __pow__(self, exponent: Any) -> Any:
        if type(exponent) not in NUMBER_TYPES or exponent % 1:
            raise make_beta_error("the exponent of a `beta` must be a whole number")
        exponent = math.floor(exponent)
        if exponent < 0:
            raise make_beta_error("it divides by a `beta`")
        result: Any = 1
        for _ in range(exponent):
            result = self * result
        return result

    # Two different polynomials are equal with probability zero, so this is also what `==` means in a model.
    def __eq__(self, other: object) -> bool:
        return type(other) is Polynomial and self.terms == other.terms

    def __hash__(self) -> int:
        return hash(frozenset(self.terms.items()))

    def __str__(self) -> str:
        return "an unknown chance"

    def _reject_operation(self, *_: object) -> Any:
        raise make_beta_error("a `beta` can only be flipped, added, multiplied or compared")

    __bool__ = __abs__ = __rtruediv__ = __rpow__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _reject_operation
    __lt__ = __le__ = __gt__ = __ge__ = __floor__ = __ceil__ = _reject_operation


TYPE_DESCRIPTIONS[Polynomial] = "a `beta`"


def get_terms(value: Any) -> Terms:
    """Return the terms of a polynomial or a number."""
    if type(value) is Polynomial:
        return value.terms
    if type(value) not in NUMBER_TYPES:
        raise make_beta_error("a `beta` can only be combined with numbers")
    return {CONSTANT: value}


def sum_polynomials(values: Iterable[Any]) -> Any:
    """Return the sum of numbers and polynomials. Pairwise addition would copy the partial sum at every step."""
    terms: Terms = {}
    for value in values:
        value_terms = get_terms(value)
        budget.add_steps(len(value_terms))
        for key, coefficient in value_terms.items():
            terms[key] = terms.get(key, 0) + coefficient
    return simplify_terms(terms)


def simplify_terms(terms: Terms) -> Any:
    """Return `terms` without zeros, as a polynomial or, if constant, a number."""
    terms = {key: check_size_limit(coefficient) for key, coefficient in terms.items() if coefficient}
    return Polynomial(terms) if len(terms) > (CONSTANT in terms) else terms.get(CONSTANT, 0)


def make_monomial(variable: BetaVariable, successes: int, failures: int) -> Polynomial:
    """Return t^successes (1-t)^failures, where t is `variable`."""
    return Polynomial({(((variable, successes, failures),), UNCONSTRAINED): 1})


def make_indicator(low: BetaVariable | Number, high: BetaVariable | Number) -> Any:
    """Return the function that is 1 where `low < high`, and 0 elsewhere."""
    order = frozenset({(low, high)})
    return Polynomial({((), order): 1}) if _is_satisfiable(order) else 0


def homogenize_polynomial(value: Polynomial) -> Any:
    """Return `value` with every term raised to one degree in t and 1-t, by multiplying by t + (1-t).

    If no coefficient of the result is negative, the polynomial is non-negative on [0, 1].
    """
    degrees: dict[BetaVariable, int] = {}
    for powers, _ in value.terms:
        for variable, degree, _ in powers:
            degrees[variable] = max(degrees.get(variable, 0), degree)
    total: Any = 0
    for key, coefficient in value.terms.items():
        term: Any = Polynomial({key: coefficient})
        term_degrees = {variable: degree for variable, degree, _ in key[0]}
        for variable, degree in degrees.items():
            term = term * (make_monomial(variable, 1, 0) + make_monomial(variable, 0, 1)) ** (
                degree - term_degrees.get(variable, 0)
            )
        total = total + term
    return total


def _multiply_powers(left: Powers, right: Powers) -> Powers:
    if not left or not right:
        return left or right
    product = {variable: (variable, i, j) for variable, i, j in left}
    for variable, i, j in right:
        _, old_i, old_j = product.get(variable, (variable, 0, 0))
        product[variable] = (variable, old_i + i, old_j + j)
    return tuple(product.values() if len(product) == len(left) else sorted(product.values(), key=lambda p: p[0].serial))


@lru_cache(maxsize=4096)
def _is_satisfiable(order: Order) -> bool:
    """Return whether some values between 0 and 1 satisfy every inequality of `order`."""
    pairs = set(order)
    for middle in {end for pair in order for end in pair if type(end) is BetaVariable}:
        pairs |= {(0, middle), (middle, 1)}
        lows = [low for low, high in pairs if high is middle]
        highs = [high for low, high in pairs if low is middle]
        budget.add_steps(len(lows) * len(highs))
        pairs.update((low, high) for low in lows for high in highs)
    return not any(
        low is high if isinstance(low, BetaVariable) or isinstance(high, BetaVariable) else low >= high
        for low, high in pairs
    )
