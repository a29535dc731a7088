"""Convert between the plain Python values of a service's caller and quizgen's internal types."""

import os
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from quizgen.answers.key import InexactKey, format_proven_digits
from quizgen.core.errors import UsageError
from quizgen.core.rational import Number
from quizgen.core.real import Real
from quizgen.language.values import NUMBER_TYPES, Dict, Relation, Set, Value

type StrPath = str | os.PathLike[str]
type OneOrMany[Item] = Item | Iterable[Item]


def convert_to_strings(values: OneOrMany[StrPath | int]) -> list[str]:
    """Return the values of a repeatable option as a list. A lone string is one value, not a series of characters."""
    return [str(value) for value in ([values] if isinstance(values, str | int | os.PathLike) else values)]


def convert_seed(seed: str | int | None) -> str | None:
    """Return `seed` as text. Raise UsageError if it is blank, as an unset shell variable would be."""
    if seed is not None and not str(seed).strip():
        raise UsageError("--seed is empty. Leave it out to get a secret seed.")
    return None if seed is None else str(seed)


def convert_number(number: Number) -> Fraction:
    """Return `number` as a standard-library Fraction."""
    return Fraction(number.numerator, number.denominator)


def convert_value(value: Value) -> Any:
    """Return a value of the model language in standard Python types. An inexact number becomes a `Decimal`."""
    value_type = type(value)
    if value_type is InexactKey:
        return Decimal(format_proven_digits(value))
    if value_type is Real:
        return Decimal(value.format_decimal())
    if value_type in NUMBER_TYPES and not isinstance(value, int):
        return convert_number(value)
    if value_type in (tuple, Set):
        return (tuple if value_type is tuple else frozenset)(map(convert_value, value))
    if value_type is Dict:
        return {convert_value(key): convert_value(item) for key, item in value.items()}
    return value.name if value_type is Relation else value
