"""Output formatting that several commands share."""

import sys
from collections.abc import Iterable

from quizgen.core.number_formatting import format_fraction
from quizgen.core.real import Real
from quizgen.language.values import NUMBER_TYPES, Dict, Relation, Set, Value, format_canonical
lazy from quizgen.answers.key import InexactKey, format_proven_digits


def print_notes(notes: Iterable[str]) -> None:
    """Print each of `notes`: a warning to standard error, and any other to standard output."""
    for note in notes:
        print(note, file=sys.stderr if note.startswith("Warning: ") else sys.stdout, flush=True)


def convert_to_json(value: Value) -> object:
    """Return `value` in JSON types, with each number as a string: a fraction, or a decimal of proven digits."""
    value_type = type(value)
    if value_type is InexactKey:
        return format_proven_digits(value)
    if value_type is Real:
        return value.format_decimal()
    if value_type in NUMBER_TYPES and value_type is not bool:
        return format_fraction(value)
    if value_type in (tuple, Set):
        return list(map(convert_to_json, value))
    if value_type is Dict:
        return {
            key if type(key) is str else format_canonical(key): convert_to_json(item) for key, item in value.items()
        }
    return value.name if value_type is Relation else value
