"""The built-in functions: `FUNCTIONS` for every block, and `COUNTING` for every block but a model."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from quizgen.core import real
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.language.limits import MAX_BITS, MAX_ITEMS, budget, make_item_limit_error
from quizgen.language.operators import add_values, make_set, multiply_values
from quizgen.language.primitives import PrimitiveKind, get_implementations, register_primitive
from quizgen.language.values import (
    NUMBER_TYPES,
    Value,
    check_size_limit,
    format_truncated,
    require_integer,
    require_list,
    require_number,
)

_MAX_DECIMAL_PLACES = 100
_INTEGER_TYPES = frozenset({int, bool})
_register_function = partial(register_primitive, PrimitiveKind.FUNCTION)
_register_work_function = partial(register_primitive, PrimitiveKind.WORK_FUNCTION)

_register_function("all(items, /)", "all of these hold: {0}")(all)
_register_function("any(items, /)", "at least one of these holds: {0}")(any)
_register_function("set(items=...)", "the different values in {0}")(make_set)


@_register_function("sum(items, start=...)", "the total of {0}")
def _compute_sum(items: Value, start: Value = 0) -> Value:
    items = require_list(items, "The `items` of `sum`")
    budget.add_steps(len(items) >> 3)
    if _INTEGER_TYPES.issuperset(map(type, items)):
        return check_size_limit(sum(items, start))
    for item in items:
        start = add_values(start, item)
    return start


@_register_function("prod(items)", "the product of {0}")
def _compute_product(items: Value) -> Value:
    result = 1
    items = require_list(items, "The `items` of `prod`")
    budget.add_steps(len(items))
    for item in items:
        result = multiply_values(result, item)
    return result


def _make_extremum_function(name: str, select: Callable[[Iterable[Any]], Value]) -> Callable[..., Value]:
    def find_extremum(*items: Value, default: Value = None) -> Value:
        if len(items) == 1:
            items = require_list(items[0], f"The only argument of `{name}`")
        if not items and default is None:
            raise QuizgenError(f"`{name}` was given an empty list.")
        budget.add_steps(len(items) >> 3)
        return select(items) if items else default

    return find_extremum


_register_function("max(*items, default=...)", "the largest of {0}", "the larger of {0} and {1}")(
    _make_extremum_function("max", max)
)
_register_function("min(*items, default=...)", "the smallest of {0}", "the smaller of {0} and {1}")(
    _make_extremum_function("min", min)
)


@_register_function("sorted(items, reverse=...)", "{0} in order")
def _sort_items(items: Value, *, reverse: bool = False) -> Value:
    budget.add_steps(_get_length(items))
    return tuple(sorted(items, reverse=bool(reverse)))


@_register_function("abs(value)", "the size, without sign, of {0}")
def _compute_magnitude(value: Value) -> Value:
    return check_size_limit(abs(value))


@_register_function("zip(*lists)", "{0} paired with {1}")
def _zip_lists(*lists: Value) -> Value:
    if sum(map(_get_length, lists)) > 2 * MAX_ITEMS:
        raise make_item_limit_error()
    return check_size_limit(tuple(zip(*lists, strict=False)))


@_register_function("range(first, stop=..., step=...)")
def _make_range(first: Value, stop: Value = None, step: Value = 1) -> Value:
    first, stop = (0, first) if stop is None else (first, stop)
    first, stop, step = (require_integer(argument, "Each argument of `range`") for argument in (first, stop, step))
    if step == 0:
        raise QuizgenError("The step of `range` cannot be 0.")
    _reserve_items(-((first - stop) // step), first, stop)
    return tuple(range(first, stop, step))


@_register_function("span(low, high, step=...)")
def _make_span(low: Value, high: Value, step: Value = 1) -> Value:
    if not (type(low) is type(high) is type(step) is int):
        for argument in (low, high, step):
            require_number(argument, "Each argument of `span`")
    if step == 0:
        raise QuizgenError("The step of `span` cannot be 0.")
    length = (high - low) // step + 1
    _reserve_items(length, low, high)
    if type(low) is type(step) is int:
        return tuple(range(low, low + length * step, step))
    return tuple([check_size_limit(low + index * step) for index in range(length)])


def _reserve_items(length: int, first: Value, last: Value) -> None:
    if length > MAX_ITEMS:
        raise make_item_limit_error()
    budget.add_steps(max(length, 0) * (1 + (math.ceil(abs(first) + abs(last)).bit_length() >> 6)))


@_register_function("count(items, value)", "the number of times that {1} appears in {0}")
def _count_value(items: Value, value: Value) -> int:
    sequence = items if type(items) is tuple else require_list(items, "The `items` of `count`")
    if len(sequence) > 64:
        budget.add_steps(len(sequence) >> 3)
    return sequence.count(value)


@_register_function("len(items)", "the number of items in {0}")
def _get_length(items: Value) -> int:
    try:
        return len(items)
    except TypeError:
        raise QuizgenError(f"A list is needed here, not {format_truncated(items)}.") from None


@_register_work_function("comb(n, k)")
def _count_combinations(n: Value, k: Value) -> Value:
    n, k = require_integer(n, "The first argument of `comb`", 0), require_integer(k, "The second argument of `comb`")
    if not 0 <= k <= n:
        return 0
    smaller = min(k, n - k)
    if smaller and smaller * ((n // smaller).bit_length() - 1) > MAX_BITS:
        return real.Real(_compute_gamma(n + 1) / _compute_gamma(k + 1) / _compute_gamma(n - k + 1))
    return check_size_limit(math.comb(n, k))


@_register_work_function("factorial(n)")
def _compute_factorial(n: Value) -> Value:
    n = require_integer(n, "The argument of `factorial`", 0)
    return real.Real(_compute_gamma(n + 1)) if n > MAX_BITS else check_size_limit(math.factorial(n))


def _compute_gamma(value: int) -> Value:
    return real.to_ball(value).gamma()


@_register_function("sqrt(x)", "the square root of {0}")
def _compute_square_root(x: Value) -> Value:
    return check_size_limit(real.sqrt(_require_real(x, "sqrt")))


@_register_function("exp(x)", "e to the power {0}")
def _compute_exponential(x: Value) -> Value:
    return check_size_limit(real.exp(_require_real(x, "exp")))


@_register_function("log(x, base=...)", "the natural logarithm of {0}", "the logarithm of {0} to base {1}")
def _compute_logarithm(x: Value, base: Value = None) -> Value:
    return check_size_limit(real.log(_require_real(x, "log"), None if base is None else _require_real(base, "log")))


@_register_function("floor(x)", "{0} rounded down")
def _round_down(x: Value) -> Value:
    return math.floor(_require_real(x, "floor"))


@_register_function("ceil(x)", "{0} rounded up")
def _round_up(x: Value) -> Value:
    return math.ceil(_require_real(x, "ceil"))


@_register_work_function("round(x, decimal_places=...)")
def _round_half_away(x: Value, decimal_places: Value = 0) -> Value:
    decimal_places = require_integer(decimal_places, "The `decimal_places` of `round`")
    if abs(decimal_places) > _MAX_DECIMAL_PLACES:
        raise QuizgenError(
            f"The `decimal_places` of `round` can be at most {_MAX_DECIMAL_PLACES}, not {decimal_places}."
        )
    unit = Fraction(10) ** -decimal_places
    magnitude = math.floor(abs(_require_real(x, "round")) / unit + Fraction(1, 2)) * unit
    return check_size_limit(-magnitude if x < 0 else magnitude)


@_register_work_function("normal_cdf(z)")
def _compute_normal_cdf(z: Value) -> Value:
    return check_size_limit(real.normal_cdf(_require_real(z, "normal_cdf")))


@_register_work_function("normal_quantile(p)")
def _compute_normal_quantile(p: Value) -> Value:
    return check_size_limit(real.normal_quantile(_require_real(p, "normal_quantile")))


def _require_real(value: Value, function: str) -> Value:
    if type(value) not in NUMBER_TYPES and hasattr(value, "__floor__"):
        math.floor(value)  # A symbolic value raises its own error, which tells the solver to try another method.
    return require_number(value, f"The argument of `{function}`")


FUNCTIONS = get_implementations(PrimitiveKind.FUNCTION)
WORK_FUNCTIONS = get_implementations(PrimitiveKind.WORK_FUNCTION)
