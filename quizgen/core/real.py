"""Real numbers as intervals that are proven to contain them.

`Real` mixes with `int` and `Fraction`. The functions here return an exact rational where the result is one, as for
`sqrt(9/4)`. python-flint is imported on the first irrational result.
"""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

lazy import flint

from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction, Number

SIGNIFICANT_DIGITS = 20
"""Values that agree to this many digits are equal, and a result must be proven to this many."""

PRECISION_BITS = 384

_PRINTED_DIGITS = 25
_REQUIRED_BITS = 70  # 21 digits, so that two intervals around one value always compare equal
_MAX_EXPONENT_BITS = 1_000_000
_MAX_EXACT_POWER_BITS = 13_000
_HASH_DENOMINATOR = 10**9

type RealNumber = int | Fraction | Real


class PrecisionError(QuizgenError):
    """An interval is too wide to prove `SIGNIFICANT_DIGITS` digits."""


@cache
def load_arb() -> type[flint.arb]:
    """Return python-flint's interval type, with the working precision set to `PRECISION_BITS`."""
    flint.ctx.prec = PRECISION_BITS
    return flint.arb


def to_ball(value: RealNumber) -> flint.arb:
    """Return an interval that contains `value`. Raise TypeError if it is not a number."""
    if isinstance(value, Real):
        return value.ball
    if not isinstance(value, int | Fraction):
        raise TypeError(f"expected int or Fraction, not {type(value).__name__}")
    return load_arb()(flint.fmpq(int(value.numerator), value.denominator))


def to_fraction(point: flint.arb) -> Fraction:
    """Return the midpoint of a finite interval exactly."""
    mantissa, exponent = map(int, point.mid().man_exp())
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def _define_operator(function: Callable[[Any, Any], Any], *, reflected: bool = False) -> Callable[[Real, Any], Any]:
    def apply_operator(self: Real, other: Any) -> Any:
        if not isinstance(other, int | Fraction | Real):
            return NotImplemented
        return function(other, self) if reflected else function(self, other)

    return apply_operator


def _add(left: RealNumber, right: RealNumber) -> RealNumber:
    total = to_ball(left) + to_ball(right)
    # The operands are equal and opposite to every known digit, as in sqrt(2)**2 - 2.
    if total.contains(0) and _compare(left, -right) == 0:
        return 0
    return Real(total)


def _subtract(left: RealNumber, right: RealNumber) -> RealNumber:
    return _add(left, -right)


def _multiply(left: RealNumber, right: RealNumber) -> RealNumber:
    product = to_ball(left) * to_ball(right)
    return 0 if product.is_zero() else Real(product)


def _divide(left: RealNumber, right: RealNumber) -> RealNumber:
    if not right:
        raise ZeroDivisionError
    quotient = to_ball(left) / to_ball(right)
    return 0 if quotient.is_zero() else Real(quotient)


def _floor_divide(left: RealNumber, right: RealNumber) -> int:
    return math.floor(_divide(left, right))


def _compute_remainder(left: RealNumber, right: RealNumber) -> RealNumber:
    return left - right * _floor_divide(left, right)


def _compare(left: RealNumber, right: RealNumber) -> int:
    """Return 0 if the values agree to `SIGNIFICANT_DIGITS` digits, and otherwise the sign of `left - right`."""
    left_ball, right_ball = to_ball(left), to_ball(right)
    difference = left_ball - right_ball
    tolerance = abs(left_ball).max(abs(right_ball)) / 10**SIGNIFICANT_DIGITS
    if difference.abs_upper() <= tolerance.abs_upper():
        return 0
    if difference.contains(0):
        raise _make_precision_error(max(left_ball, right_ball, key=lambda ball: ball.rad()))
    return 1 if difference > 0 else -1


def _define_comparison(relation: Callable[[int, int], bool]) -> Callable[[Real, Any], Any]:
    return _define_operator(lambda left, right: relation(_compare(left, right), 0))


def _make_precision_error(ball: flint.arb) -> PrecisionError:
    return PrecisionError(
        f"This value cannot be proven to {SIGNIFICANT_DIGITS} significant digits: its interval is {ball.str(8)}. "
        "Avoid subtracting nearly equal values."
    )


class Real:
    """An immutable real number, stored as the interval `ball`.

    Two values are equal when they agree to `SIGNIFICANT_DIGITS` digits, and `<` holds only between unequal values.
    """

    __slots__ = ("ball",)

    def __init__(self, ball: flint.arb) -> None:
        if not ball.is_finite():
            raise _make_precision_error(ball)
        mantissa, exponent = ball.mid().man_exp()
        if abs(exponent + mantissa.bit_length()) > _MAX_EXPONENT_BITS:
            raise QuizgenError("This number is outside the supported range of about 1e-300000 to 1e300000.")
        self.ball = ball

    @classmethod
    def from_midpoint(cls, midpoint: Number, error_bound: Number = 0) -> Real:
        """Return the interval `midpoint ± error_bound`. This also converts a rational past the digit limit."""
        return cls(to_ball(midpoint) + load_arb()(0, to_ball(error_bound).abs_upper()))

    @property
    def midpoint(self) -> Fraction:
        """The exact centre of the interval."""
        return to_fraction(self.ball)

    @property
    def error_bound(self) -> Fraction:
        """An upper bound on the distance from `midpoint` to the true value."""
        return to_fraction(self.ball.rad())

    def require_precision(self) -> Real:
        """Return `self`, or raise PrecisionError if fewer than `SIGNIFICANT_DIGITS` digits are proven."""
        if self.ball.rel_accuracy_bits() < _REQUIRED_BITS:
            raise _make_precision_error(self.ball)
        return self

    def format_decimal(self) -> str:
        """Return 20 to 25 proven significant digits, such as `7.619853024160526065973343e-24`."""
        return str(self.require_precision().ball.str(_PRINTED_DIGITS, radius=False))

    def __str__(self) -> str:
        return str(self.ball.str(_PRINTED_DIGITS, radius=False))

    def __repr__(self) -> str:
        return f"Real({self.ball.str(_PRINTED_DIGITS)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Real.from_midpoint, (self.midpoint, self.error_bound)

    def __hash__(self) -> int:
        # Equal values must collide: with a simple rational such as sqrt(2)**2, and otherwise on their leading digits.
        nearest = self.midpoint.limit_denominator(_HASH_DENOMINATOR)
        is_rational = abs(nearest - self.midpoint) * 10**SIGNIFICANT_DIGITS <= abs(nearest)
        return hash(nearest) if is_rational else hash(self.ball.mid().str(10, radius=False))

    def __float__(self) -> float:
        return float(self.ball)

    def __bool__(self) -> bool:
        return _compare(self, 0) != 0

    def __neg__(self) -> Real:
        return Real(-self.ball)

    def __pos__(self) -> Real:
        return self

    def __abs__(self) -> Real:
        return Real(abs(self.ball))

    def __floor__(self) -> int:
        if not self.ball.rad() < 0.25:
            raise _make_precision_error(self.ball)
        # An integer inside the interval equals the value, as in log(8) / log(2).
        if self.ball.contains_integer() and self == (nearest := round(self.midpoint)):
            return nearest
        return math.floor(self.midpoint)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __pow__(self, exponent: RealNumber) -> RealNumber:
        return power(self, exponent)

    def __rpow__(self, base: RealNumber) -> RealNumber:
        return power(base, self)

    __add__ = __radd__ = _define_operator(_add)
    __mul__ = __rmul__ = _define_operator(_multiply)
    __sub__ = _define_operator(_subtract)
    __rsub__ = _define_operator(_subtract, reflected=True)
    __truediv__ = _define_operator(_divide)
    __rtruediv__ = _define_operator(_divide, reflected=True)
    __floordiv__ = _define_operator(_floor_divide)
    __rfloordiv__ = _define_operator(_floor_divide, reflected=True)
    __mod__ = _define_operator(_compute_remainder)
    __rmod__ = _define_operator(_compute_remainder, reflected=True)
    __eq__ = _define_comparison(operator.eq)
    __lt__ = _define_comparison(operator.lt)
    __le__ = _define_comparison(operator.le)
    __gt__ = _define_comparison(operator.gt)
    __ge__ = _define_comparison(operator.ge)


def get_midpoint(value: RealNumber) -> Number:
    """Return a rational `value` unchanged, or the midpoint of a `Real` that is proven to 20 digits."""
    return value.require_precision().midpoint if isinstance(value, Real) else value


@cache
def get_pi() -> Real:
    """Return π."""
    return Real(load_arb().pi())


def find_exact_root(value: Number, degree: int) -> Fraction | None:
    """Return the rational `degree`-th root of a non-negative `value`, or None if it is irrational."""
    roots = []
    for integer in (int(value.numerator), value.denominator):
        if integer > 1 and degree > integer.bit_length():
            return None
        root = integer if integer < 2 else math.isqrt(integer) if degree == 2 else int(flint.fmpz(integer).root(degree))
        if root**degree != integer:
            return None
        roots.append(root)
    return Fraction(*roots)


def power(base: RealNumber, exponent: RealNumber) -> RealNumber:
    """Return `base ** exponent`. A rational result past the digit limit becomes a `Real`."""
    if isinstance(exponent, Real) and exponent == math.floor(exponent) and exponent.ball.contains_integer():
        exponent = math.floor(exponent)
    is_integer = not isinstance(exponent, Real) and exponent.denominator == 1
    if exponent == 0 or (not isinstance(base, Real) and base == 1):
        return 1
    if base == 0:
        if exponent < 0:
            raise ZeroDivisionError
        return 0
    if not is_integer and base < 0:
        raise QuizgenError(f"A power with the non-integer exponent {exponent} needs a positive base, not {base}.")
    if not isinstance(base, Real) and not isinstance(exponent, Real):
        root = Fraction(base) if is_integer else find_exact_root(base, exponent.denominator)
        if root is not None:
            bit_count = max(root.numerator.bit_length(), root.denominator.bit_length()) - 1
            if bit_count * abs(exponent.numerator) <= _MAX_EXACT_POWER_BITS:
                return root ** int(exponent.numerator)
    return Real(to_ball(base) ** to_ball(exponent))


def sqrt(value: RealNumber) -> RealNumber:
    """Return the square root of a non-negative `value`."""
    if value < 0:
        raise QuizgenError(f"The argument of `sqrt` must be at least 0, not {value}.")
    return power(value, Fraction(1, 2))


def exp(value: RealNumber) -> RealNumber:
    """Return e to the power `value`."""
    return 1 if value == 0 else Real(to_ball(value).exp())


def log(value: RealNumber, base: RealNumber | None = None) -> RealNumber:
    """Return the logarithm of a positive `value`, natural unless `base` is given."""
    if value <= 0:
        raise QuizgenError(f"The argument of `log` must be positive, not {value}.")
    if base is not None and (base <= 0 or base == 1):
        raise QuizgenError(f"The base of `log` must be positive and different from 1, not {base}.")
    ball = to_ball(value).log()
    if ball.contains(0) and value == 1:
        return 0
    if base is None:
        return Real(ball)
    result = Real(ball / to_ball(base).log())
    if not isinstance(value, Real) and not isinstance(base, Real):
        # A rational logarithm p/q makes `base` a q-th power, which bounds q.
        candidate = result.midpoint.limit_denominator(max(base.numerator, base.denominator).bit_length())
        if result == candidate and not isinstance(exact := power(base, candidate), Real) and exact == value:
            return candidate
    return result


def normal_cdf(z: RealNumber) -> RealNumber:
    """Return Φ(z), the probability that a standard normal value is at most `z`."""
    return Fraction(1, 2) if z == 0 else Real((-to_ball(z) / to_ball(2).sqrt()).erfc() / 2)


def normal_quantile(p: RealNumber) -> RealNumber:
    """Return the z for which Φ(z) is `p`."""
    ball = to_ball(p)
    if not 0 < ball < 1:
        raise QuizgenError(f"The argument of `normal_quantile` must be strictly between 0 and 1, not {p}.")
    return 0 if p == Fraction(1, 2) else Real(-(2 * ball).erfcinv() * to_ball(2).sqrt())
