"""Evaluates expression trees in integer arithmetic. `expression-evaluator.js` performs the same operations in order.

A result is exact if every operation is rational and within `MAX_BITS`. Any other result is rounded to `RESULT_DIGITS`
digits. No float is used, so both implementations return the same number, and reach each limit on the same input.
"""

from collections.abc import Callable, Mapping
from typing import Any

from quizgen.core.rational import Fraction, Number, get_leading_unit, round_to_multiple

type Expression = str | list[Any]
"""A number as text, such as `"5/13"`, or `["variable", name]`, or `[operation, *operands]`. It is also JSON data."""
type Ratio = tuple[int, int]
"""A numerator and a positive denominator, not in lowest terms, since a GCD is slow in JavaScript."""

RESULT_DIGITS = 40
PRECISION_BITS = 256
MAX_BITS = 40_000
MAX_RESULT_BITS = 10_000
MAX_STEPS = 200_000

_ZERO, _ONE, _TWO, _HALF = (0, 1), (1, 1), (2, 1), (1, 2)


class ExpressionError(Exception):
    """An expression cannot be read or evaluated. `message_id` is a key of the grammar's messages."""

    def __init__(self, message_id: str, **placeholders: str) -> None:
        super().__init__(message_id)
        self.message_id = message_id
        self.placeholders = placeholders


def evaluate_expression(tree: Expression, variables: Mapping[str, Number] | None = None) -> Fraction:
    """Return the value of `tree`. Raise ExpressionError if it is undefined or exceeds a limit."""
    evaluator = _Evaluator(variables or {}, PRECISION_BITS)
    value = evaluator.evaluate_node(tree)
    if evaluator.is_inexact and value[0] and _get_magnitude(value) < -PRECISION_BITS // 4:
        # A tiny result that changes with the precision is rounding error, as in sqrt(2)^2 - 2.
        refined = _Evaluator(variables or {}, 2 * PRECISION_BITS).evaluate_node(tree)
        value = refined if refined[0] and abs(_get_magnitude(refined) - _get_magnitude(value)) < 64 else _ZERO
    if value[0] and abs(_get_magnitude(value)) > MAX_RESULT_BITS:
        raise ExpressionError("large")
    result = Fraction(*value)
    return round_result(result) if evaluator.is_inexact or _count_bits(value) > MAX_RESULT_BITS else result


def round_result(value: Fraction) -> Fraction:
    """Round `value` to `RESULT_DIGITS` significant digits, so that an inexact `sqrt(4)` is exactly 2."""
    return round_to_multiple(value, get_leading_unit(value) / 10 ** (RESULT_DIGITS - 1)) if value else value


def _get_magnitude(value: Ratio) -> int:
    return value[0].bit_length() - value[1].bit_length()


def _count_bits(value: Ratio) -> int:
    return max(value[0].bit_length(), value[1].bit_length())


def _negate(value: Ratio) -> Ratio:
    return -value[0], value[1]


def _add(left: Ratio, right: Ratio) -> Ratio:
    (a, b), (c, d) = left, right
    return (a + c, b) if b == d else (a * d + c * b, b * d)


def _subtract(left: Ratio, right: Ratio) -> Ratio:
    return _add(left, _negate(right))


def _multiply(left: Ratio, right: Ratio) -> Ratio:
    return left[0] * right[0], left[1] * right[1]


def _divide(left: Ratio, right: Ratio) -> Ratio:
    numerator, denominator = right
    if not numerator:
        raise ExpressionError("zero")
    return _multiply(left, (denominator, numerator) if numerator > 0 else (-denominator, -numerator))


class _Evaluator:
    """One evaluation. `is_inexact` is set once any value has been rounded to `precision` bits."""

    def __init__(self, variables: Mapping[str, Number], precision: int) -> None:
        self.variables = variables
        self.precision = precision
        self.is_inexact = False
        self.step_count = 0

    def evaluate_node(self, tree: Expression) -> Ratio:
        if isinstance(tree, str):
            numerator, _, denominator = tree.partition("/")
            return int(numerator), int(denominator or 1)
        operation, *operands = tree
        if operation == "variable":
            number = self.variables[operands[0]]
            return int(number.numerator), number.denominator
        if operation == "if":
            return self.evaluate_node(operands[1 if self.evaluate_node(operands[0])[0] else 2])
        value = _OPERATIONS[operation](self, *map(self.evaluate_node, operands))
        if not value[0]:
            return _ZERO
        self.add_steps(_count_bits(value) // 64)
        if abs(_get_magnitude(value)) > MAX_BITS - 1000:
            raise ExpressionError("large")
        return self.round_to_precision(value) if _count_bits(value) > MAX_BITS else value

    def add_steps(self, count: int) -> None:
        self.step_count += count
        if self.step_count > MAX_STEPS:
            raise ExpressionError("complex")

    def round_to_precision(self, value: Ratio) -> Ratio:
        self.is_inexact = True
        numerator, denominator = value
        shift = self.precision - _get_magnitude(value)
        if shift < 0:
            return numerator // (denominator << -shift) << -shift, 1
        return (numerator << shift) // denominator, 1 << shift

    def remove_rounding_error(self, value: Ratio) -> Ratio:
        """Return `value` for a comparison or a test for an integer, which an error in its last bits would change."""
        return round_result(Fraction(*value)).as_integer_ratio() if self.is_inexact else value

    def compare_values(self, left: Ratio, right: Ratio) -> int:
        return _subtract(self.remove_rounding_error(left), self.remove_rounding_error(right))[0]

    def convert_to_integer(self, value: Ratio) -> int | None:
        numerator, denominator = self.remove_rounding_error(value)
        quotient, remainder = divmod(numerator, denominator)
        return None if remainder else quotient

    def require_count(self, value: Ratio) -> int:
        if (count := self.convert_to_integer(value)) is None or count < 0:
            raise ExpressionError("count")
        return count

    def compute_floor(self, value: Ratio) -> Ratio:
        numerator, denominator = self.remove_rounding_error(value)
        return numerator // denominator, 1

    def count_selections(self, total: Ratio, chosen: Ratio, *, is_ordered: bool) -> Ratio:
        n, k = self.require_count(total), self.require_count(chosen)
        if k > n:
            return _ZERO
        result = 1
        for index in range(k if is_ordered else min(k, n - k)):
            result = result * (n - index) // (1 if is_ordered else index + 1)
            self.add_steps(1)
            if result >> MAX_BITS:
                raise ExpressionError("large")
        return result, 1

    def sum_series(self, argument: Ratio, get_factor: Callable[[int], Ratio]) -> Ratio:
        """Sum a series that starts at 1, in which term j is term j - 1 times `argument` times `get_factor(j)`."""
        argument = self.round_to_precision(argument)
        scale = term = total = 1 << self.precision
        index = 0
        while term:
            index += 1
            numerator, denominator = _multiply(argument, get_factor(index))
            term = term * numerator // denominator
            total += term
        self.add_steps(index)
        return total, scale

    def compute_pi(self) -> Ratio:
        return _multiply(_TWO, self.sum_series(_ONE, lambda j: (j, 2 * j + 1)))

    def compute_exp(self, value: Ratio) -> Ratio:
        numerator, denominator = value
        if abs(numerator) > denominator * MAX_BITS:
            raise ExpressionError("large")
        if numerator <= 0:
            return _divide(_ONE, self.compute_exp(_negate(value))) if numerator else _ONE
        halving_count = max(0, _get_magnitude(value) + 4)
        result = self.sum_series((numerator, denominator << halving_count), lambda j: (1, j))
        for _ in range(halving_count):
            result = self.round_to_precision(_multiply(result, result))
        return result

    def compute_ln(self, value: Ratio) -> Ratio:
        if value[0] <= 0:
            raise ExpressionError("domain")
        exponent = _get_magnitude(value) if abs(_get_magnitude(value)) > 1 else 0
        numerator, denominator = value[0] << max(0, -exponent), value[1] << max(0, exponent)
        # ln(x) = 2 atanh((x - 1) / (x + 1))
        y = self.round_to_precision((numerator - denominator, numerator + denominator))
        result = _multiply(_multiply(_TWO, y), self.sum_series(_multiply(y, y), lambda j: (2 * j - 1, 2 * j + 1)))
        return _add(result, _multiply((exponent, 1), self.compute_ln(_TWO))) if exponent else result

    def compute_power(self, base: Ratio, exponent: Ratio) -> Ratio:
        if exponent[0] < 0:
            return self.compute_power(_divide(_ONE, base), _negate(exponent))
        if not base[0]:
            return _ZERO if exponent[0] else _ONE
        integer = self.convert_to_integer(exponent)
        if integer is not None and integer * _count_bits(base) <= MAX_BITS:
            return base[0] ** integer, base[1] ** integer
        if integer is None and base[0] < 0:
            raise ExpressionError("domain")
        result = self.compute_exp(_multiply(exponent, self.compute_ln((abs(base[0]), base[1]))))
        return _negate(result) if integer and integer % 2 and base[0] < 0 else result

    def compute_normal_density(self, z: Ratio) -> Ratio:
        scale = self.compute_power(_multiply(_TWO, self.compute_pi()), _HALF)
        return _divide(self.compute_exp(_multiply(_multiply(z, z), (-1, 2))), scale)

    def compute_normal_tail(self, z: Ratio) -> Ratio:
        """Return 1 - Φ(z) for z ≥ 0, with a small relative error however far out the tail is."""
        z = self.round_to_precision(z)
        density = self.compute_normal_density(z)
        if z[0] < 8 * z[1]:
            series = self.sum_series(_multiply(z, z), lambda j: (1, 2 * j + 1))
            return self.round_to_precision(_subtract(_HALF, _multiply(_multiply(density, z), series)))
        # Laplace's continued fraction
        denominator = z
        self.add_steps(self.precision)
        for index in range(self.precision, 0, -1):
            denominator = self.round_to_precision(_add(z, _divide((index, 1), denominator)))
        return self.round_to_precision(_divide(density, denominator))

    def compute_normal_cdf(self, z: Ratio) -> Ratio:
        # The subtraction is exact, so that 1 - Φ(20) gives the tail back.
        return _subtract(_ONE, self.compute_normal_tail(z)) if z[0] > 0 else self.compute_normal_tail(_negate(z))

    def compute_normal_quantile(self, p: Ratio) -> Ratio:
        if 2 * p[0] >= p[1]:
            return _ZERO if 2 * p[0] == p[1] else _negate(self.compute_normal_quantile(_subtract(_ONE, p)))
        # Newton's method on ln(1 - Φ(z)), which is concave, so it converges from this upper bound.
        z = self.compute_power(_multiply((-2, 1), self.compute_ln(p)), _HALF)
        for _ in range(10):
            tail = self.compute_normal_tail(z)
            step = _multiply(self.compute_ln(_divide(tail, p)), _divide(tail, self.compute_normal_density(z)))
            z = self.round_to_precision(_add(z, step))
        return _negate(z)


_OPERATIONS: dict[str, Callable[..., Ratio]] = {
    "+": lambda _, left, right: _add(left, right),
    "-": lambda _, left, right: _subtract(left, right),
    "*": lambda _, left, right: _multiply(left, right),
    "/": lambda _, left, right: _divide(left, right),
    "^": _Evaluator.compute_power,
    "<": lambda self, left, right: (int(self.compare_values(left, right) < 0), 1),
    "=": lambda self, left, right: (int(self.compare_values(left, right) == 0), 1),
    "negate": lambda _, value: _negate(value),
    "abs": lambda _, value: (abs(value[0]), value[1]),
    "min": lambda _, left, right: left if _subtract(left, right)[0] < 0 else right,
    "max": lambda _, left, right: right if _subtract(left, right)[0] < 0 else left,
    "floor": _Evaluator.compute_floor,
    "ceil": lambda self, value: _negate(self.compute_floor(_negate(value))),
    "factorial": lambda self, n: self.count_selections(n, n, is_ordered=True),
    "choose": lambda self, n, k: self.count_selections(n, k, is_ordered=False),
    "perm": lambda self, n, k: self.count_selections(n, k, is_ordered=True),
    "pi": _Evaluator.compute_pi,
    "e": lambda self: self.compute_exp(_ONE),
    "exp": _Evaluator.compute_exp,
    "ln": _Evaluator.compute_ln,
    "sqrt": lambda self, value: self.compute_power(value, _HALF),
    "Phi": _Evaluator.compute_normal_cdf,
    "invNorm": _Evaluator.compute_normal_quantile,
}
