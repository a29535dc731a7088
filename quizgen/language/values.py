"""The values of the language. All are immutable and hashable: a list is a tuple, so the two are equal."""

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

from quizgen.core.errors import MAX_DEPTH, QuizgenError
from quizgen.core.rational import Fraction, LiteralNumber
from quizgen.core.real import Real
from quizgen.language.limits import (
    MAX_BITS,
    MAX_ITEMS,
    budget,
    make_depth_limit_error,
    make_item_limit_error,
)

Value = Any
type Environment = dict[str, Value]


class Dict(dict[Value, Value]):
    """A hashable dict. Equal dicts with different key orders hash differently, so that their worlds do not merge."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        # The keys are hashed as text because hash(-1) == hash(-2).
        return hash((*[key if type(key) is str else get_sort_key(key) for key in self], *self.values()))

    def __missing__(self, key: Value) -> Value:
        raise QuizgenError(f"The dict has no key {format_truncated(key)}.")


class Set(frozenset[Value]):
    """A set that iterates in the same order in every process."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Value]:
        items = list(super().__iter__())
        return iter(sorted(items) if NUMBER_TYPES.issuperset(map(type, items)) else sorted(items, key=get_sort_key))

    def __sub__(self, other: Any) -> Set:
        return Set(self.difference(other))

    # Sorting by the subset relation would give a result that depends on the initial order.
    def __lt__(self, other: Any) -> bool:
        raise QuizgenError("Sets have no order. To ask whether one lies within another, write `<=`.")

    __gt__ = __lt__


class Relation:
    """A comparison with its name and its LaTeX sign, so that a question and its model cannot disagree."""

    __slots__ = ("compare", "name", "sign")

    def __init__(self, name: str, sign: str, compare: Callable[[Value, Value], bool]) -> None:
        self.name = name
        self.sign = sign
        self.compare = compare


RELATIONS = {
    relation.name: relation
    for relation in (
        Relation("at_most", r"\le", operator.le),
        Relation("at_least", r"\ge", operator.ge),
        Relation("exactly", "=", operator.eq),
        Relation("less_than", "<", operator.lt),
        Relation("more_than", ">", operator.gt),
    )
}
RATIONAL_TYPES = frozenset({int, bool, Fraction, LiteralNumber})
NUMBER_TYPES = RATIONAL_TYPES | {Real}
COLLECTION_TYPES = frozenset({tuple, Set, Dict, str})
_MIN_SCAN_LENGTH = 8  # A shorter list is faster to iterate than to scan.
_STEPS_PER_REAL_OPERATION = 10
SMALL_INTEGER_LIMIT = 2**62  # An integer below this needs no size check.


TYPE_DESCRIPTIONS: dict[type, str] = {
    int: "a number", bool: "true or false", Fraction: "a number", LiteralNumber: "a number", str: "text",
    tuple: "a list", Dict: "a dict", Set: "a set", type(None): "None", Relation: "a relation", Real: "a number",
}  # fmt: skip
"""How error messages name each type of value."""


def check_size_limit(value: Value) -> Value:
    """Return `value`, as an interval if it has too many digits. Raise LimitError if it has too many items."""
    value_type = type(value)
    if value_type is bool or (value_type is int and -SMALL_INTEGER_LIMIT < value < SMALL_INTEGER_LIMIT):
        return value
    if value_type in RATIONAL_TYPES:
        bits = (abs(value.numerator) | value.denominator).bit_length()
        if bits > MAX_BITS:
            return Real.from_midpoint(value)
        if bits > 64:
            budget.add_steps(bits >> 6)
    elif value_type is Real:
        budget.add_steps(_STEPS_PER_REAL_OPERATION)
    elif value_type in COLLECTION_TYPES:
        count_items(value)
    return value


def count_items(value: Value, depth: int = 1) -> int:
    """Return the number of items in a collection at any depth, counting a shared list at each occurrence."""
    total = len(value)
    is_short = total < _MIN_SCAN_LENGTH
    if is_short:
        budget.steps += total >> 1  # the next `add_steps` checks the limit
    else:
        budget.add_steps(total >> 1)
    if type(value) is not str:
        if depth > MAX_DEPTH:
            raise make_depth_limit_error()
        items = (*value, *value.values()) if type(value) is Dict else value
        if is_short or not COLLECTION_TYPES.isdisjoint(map(type, items)):
            for item in items:
                if type(item) in COLLECTION_TYPES:
                    total += len(item) >> 3 if type(item) is str else count_items(item, depth + 1)
                    if total > MAX_ITEMS:
                        break
    if total > MAX_ITEMS:
        raise make_item_limit_error()
    return total


def contains_type(value: Value, value_type: type) -> bool:
    """Return whether `value` is, or holds at any depth, an instance of `value_type`."""
    if type(value) not in (tuple, Set, Dict) or type(value) is value_type:
        return type(value) is value_type
    items = (*value, *value.values()) if type(value) is Dict else value
    item_types = set(map(type, items))
    return value_type in item_types or (
        not item_types.isdisjoint((tuple, Set, Dict)) and any(contains_type(item, value_type) for item in items)
    )


def require_integer(value: Value, argument_name: str, minimum: int | None = None) -> int:
    """Return `value` as an int, or raise QuizgenError if it is no integer or is below `minimum`."""
    if type(value) is Real and abs(value) < SMALL_INTEGER_LIMIT and value == math.floor(value):
        value = math.floor(value)
    if type(value) not in RATIONAL_TYPES or value.denominator != 1:
        raise QuizgenError(f"{argument_name} must be a whole number, not {format_truncated(value)}.")
    if minimum is not None and value < minimum:
        raise QuizgenError(f"{argument_name} must be at least {minimum}, not {format_truncated(value)}.")
    return int(value)


def require_number(value: Value, argument_name: str) -> Value:
    """Return `value`, or raise QuizgenError if it is not a number."""
    if type(value) not in NUMBER_TYPES:
        raise QuizgenError(f"{argument_name} must be a number, not {format_truncated(value)}.")
    return value


def require_list(value: Value, argument_name: str) -> tuple[Value, ...]:
    """Return the items of `value`, or raise QuizgenError if it is not a collection."""
    if type(value) not in COLLECTION_TYPES:
        raise QuizgenError(f"{argument_name} must be a list, not {format_truncated(value)}.")
    return tuple(value)


def format_literal(value: Value) -> str:
    """Return source text that evaluates to `value`, with numbers as their author wrote them."""
    return _format_value(value, as_written=True)


def format_canonical(value: Value) -> str:
    """Return the same text for equal values. Variant codes hash it, so it must never change."""
    return _format_value(value, as_written=False)


def get_sort_key(value: Value) -> str:
    """Return a key that orders values of any types, and is the same for `True` as for 1."""
    if type(value) is tuple:
        return "[" + ", ".join(map(get_sort_key, value)) + "]"
    if type(value) is Set:
        return f"set({get_sort_key(tuple(value))})"
    return format_canonical(int(value) if type(value) is bool else value)


def format_truncated(value: Value) -> str:
    """Return the source text of `value`, truncated for an error message."""
    text = format_literal(value)
    return text if len(text) <= 60 else text[:57] + "..."


def _format_value(value: Value, as_written: bool) -> str:
    value_type = type(value)
    if value_type is int:
        return str(value)
    if value_type is LiteralNumber and as_written:
        return str(value.text)
    if value_type is str:
        escaped = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r")
        return f'"{escaped}"'
    if value_type is tuple:
        return "[" + ", ".join([_format_value(item, as_written) for item in value]) + "]"
    if value_type is Set:
        items = value if NUMBER_TYPES.issuperset(map(type, value)) else sorted(value, key=format_canonical)
        return f"set({_format_value(tuple(items), as_written)})"
    if value_type is Dict:
        pairs = [f"{_format_value(key, as_written)}: {_format_value(item, as_written)}" for key, item in value.items()]
        return "{" + ", ".join(pairs if as_written else sorted(pairs)) + "}"
    return str(value.name if value_type is Relation else value)
