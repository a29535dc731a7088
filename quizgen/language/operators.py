"""Exact, size-checked operators, which compiled code calls instead of Python's own."""

import ast
from collections.abc import Callable, Iterable, Iterator

from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.core.real import Real, power
from quizgen.language.limits import MAX_BITS, MAX_ITEMS, budget, make_item_limit_error
from quizgen.language.values import (
    COLLECTION_TYPES,
    NUMBER_TYPES,
    SMALL_INTEGER_LIMIT,
    Dict,
    Relation,
    Set,
    Value,
    check_size_limit,
    contains_type,
    count_items,
    format_truncated,
    require_integer,
    require_list,
)

_MAX_STEPS_AT_ONCE = 200


def add_values(left: Value, right: Value) -> Value:
    """Return `left + right`."""
    result = left + right
    return (
        result
        if type(result) is int and -SMALL_INTEGER_LIMIT < result < SMALL_INTEGER_LIMIT
        else check_size_limit(result)
    )


def subtract_values(left: Value, right: Value) -> Value:
    """Return `left - right`."""
    result = left - right
    return (
        result
        if type(result) is int and -SMALL_INTEGER_LIMIT < result < SMALL_INTEGER_LIMIT
        else check_size_limit(result)
    )


def multiply_values(left: Value, right: Value) -> Value:
    """Return `left * right`, checking the size of a repeated list before building it."""
    if type(left) is type(right) is int and -SMALL_INTEGER_LIMIT < (result := left * right) < SMALL_INTEGER_LIMIT:
        return result
    if type(right) in COLLECTION_TYPES:
        left, right = right, left
    if type(left) in COLLECTION_TYPES:
        copy_count = require_integer(right, "The number of copies of a list")
        if max(count_items(left), 1) * copy_count > MAX_ITEMS:
            raise make_item_limit_error()
        budget.add_steps(len(left) * max(copy_count, 0))
        return left * max(copy_count, 0)
    return check_size_limit(left * right)


def divide_values(left: Value, right: Value) -> Value:
    """Return `left / right` exactly."""
    if isinstance(left, int) and isinstance(right, int):
        return Fraction(int(left), int(right))
    return check_size_limit(left / right)


def floor_divide_values(left: Value, right: Value) -> Value:
    """Return `left // right`."""
    return check_size_limit(left // right)


def negate_value(value: Value) -> Value:
    """Return `-value`."""
    return check_size_limit(-value)


def compute_remainder(left: Value, right: Value) -> Value:
    """Return `left % right` for numbers."""
    if type(left) is str:
        raise QuizgenError("`%` works on numbers, not on text.")
    return check_size_limit(left % right)


def compute_power(base: Value, exponent: Value) -> Value:
    """Return `base ** exponent`, as an interval if it is irrational or has too many digits."""
    if type(base) not in NUMBER_TYPES or type(exponent) not in NUMBER_TYPES:
        return check_size_limit(base**exponent)  # a symbolic value, or a type error
    if type(base) is not Real and type(exponent) is int:
        bits = max(base.numerator.bit_length(), base.denominator.bit_length()) - 1
        if bits * abs(exponent) <= MAX_BITS:
            return check_size_limit((base if exponent >= 0 else Fraction(base.numerator, base.denominator)) ** exponent)
    return check_size_limit(power(base, exponent))


def get_item(collection: Value, index: Value) -> Value:
    """Return `collection[index]`."""
    if type(collection) is Dict:
        return collection[index]
    if type(collection) not in (tuple, str):
        raise QuizgenError(f"{format_truncated(collection)} has no numbered items.")
    try:
        return collection[index if type(index) is int else require_integer(index, "An index")]
    except IndexError:
        raise QuizgenError(f"There is no item {index} in {format_truncated(collection)}. Items count from 0.") from None


def get_slice(collection: Value, *bounds: Value) -> Value:
    """Return the slice of `collection` with these `bounds`."""
    if type(collection) not in (tuple, str):
        raise QuizgenError(f"{format_truncated(collection)} cannot be sliced.")
    try:
        part = collection[slice(*bounds)]
    except TypeError:
        part = collection[
            slice(*[bound if bound is None else require_integer(bound, "The end of a slice") for bound in bounds])
        ]
    budget.add_steps(len(part) >> 1)
    return part


def iterate_items(collection: Value) -> Iterable[Value]:
    """Return the items of `collection` for a comprehension, counting one step for each."""
    if type(collection) not in COLLECTION_TYPES:
        raise QuizgenError(f"`for` needs a list, not {format_truncated(collection)}.")
    if len(collection) > _MAX_STEPS_AT_ONCE:
        return _iterate_counting_steps(collection)
    budget.add_steps(len(collection))
    return collection  # type: ignore[no-any-return]


def _iterate_counting_steps(collection: Iterable[Value]) -> Iterator[Value]:
    for value in collection:
        budget.add_steps(1)
        yield value


def make_list(items: Iterable[Value]) -> Value:
    """Return `items` as a list, and stop at the first item that exceeds the size limit."""
    result = []
    total = 0
    for item in items:
        result.append(item)
        if type(item) not in COLLECTION_TYPES:
            total += 1
        elif type(item) is tuple and len(item) == 2 and type(item[0]) is type(item[1]) is int:  # such as a throw
            total += 3
        else:
            total += 1 + (len(item) >> 3 if type(item) is str else count_items(item, 2))
        if total > MAX_ITEMS:
            raise make_item_limit_error()
    return tuple(result)


def make_set(items: Value = ()) -> Value:
    """Return the set of `items`."""
    return Set(_require_no_dicts(require_list(items, "The `items` of `set`")))


def make_dict(pairs: Value) -> Value:
    """Return the dict of key-value `pairs`."""
    result = Dict(check_size_limit(pairs))
    _require_no_dicts(tuple(result))
    return result


def _require_no_dicts(items: tuple[Value, ...]) -> tuple[Value, ...]:
    budget.add_steps(len(items))
    if contains_type(items, Dict):
        raise QuizgenError("A dict cannot be an item of a set or the key of a dict. Use a list instead.")
    return items


def apply_relation(relation: Value, left: Value, right: Value) -> bool:
    """Return whether `left` has `relation` to `right`."""
    if type(relation) is not Relation:
        raise QuizgenError(
            f"{format_truncated(relation)} cannot be called. Only `at_most` and the other relations can."
        )
    return relation.compare(left, right)


BINARY_OPERATORS: dict[type, Callable[[Value, Value], Value]] = {
    ast.Add: add_values, ast.Sub: subtract_values, ast.Mult: multiply_values, ast.Div: divide_values,
    ast.FloorDiv: floor_divide_values, ast.Mod: compute_remainder, ast.Pow: compute_power,
}  # fmt: skip
