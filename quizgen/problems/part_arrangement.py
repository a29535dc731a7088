"""Applies a stored arrangement to checked parts. It can reorder and add wrong options, but cannot change a key."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from quizgen.answers.base import Mistake
from quizgen.answers.key import Key
from quizgen.answers.numeric import Part
from quizgen.answers.selection import Option, SelectionPart, SelectOnePart
from quizgen.core.errors import QuizgenError
from quizgen.core.number_formatting import format_fixed_point, format_significant
from quizgen.core.rational import Fraction, parse_fraction
from quizgen.document.nodes import Nodes
from quizgen.document.value_formatting import format_as_nodes, make_formatted_number
from quizgen.problems.part_builder import AnyPart

type Arrangement = dict[str, Any]
"""By part name: the order of a selection's options as indexes, or the options of a numeric part as decimal strings."""


def apply_arrangement(parts: Sequence[AnyPart], arrangement: Arrangement) -> tuple[AnyPart, ...]:
    """Return `parts` as `arrangement` presents them. Raise QuizgenError if it was made for other parts or keys."""
    arranged = {part.name: part for part in parts}
    for name, items in arrangement.items():
        part = arranged.get(name)
        if isinstance(part, SelectionPart) and sorted(items) == list(range(len(part.options))):
            arranged[name] = part.permute_options(items)
        elif (
            isinstance(part, Part)
            and all(type(item) is str for item in items)
            and (choice := _build_choice(part, items))
        ):
            arranged[name] = choice
        else:
            raise QuizgenError(f"The stored options of `{name}` do not fit this edition of the family.")
    return tuple(arranged.values())


def round_option(value: Key, kind: str) -> Fraction:
    """Return `value` as an option of a numeric part of `kind` shows it."""
    if kind == "money":
        return parse_fraction(format_fixed_point(value, 2))
    return parse_fraction(format_significant(value)[0])


def is_wrong_option(part: Part, value: Fraction) -> bool:
    """Return whether `value` is neither the displayed key of `part` nor near any of its right answers."""
    return value != round_option(part.key, part.kind) and not part.answer_type.is_near_key(part, value)


def _render_number(value: Fraction, digits: str) -> Nodes:
    return format_as_nodes(make_formatted_number(value, digits))


def _build_choice(part: Part, texts: list[str]) -> SelectOnePart | None:
    values = list(map(parse_fraction, texts))
    right_indexes = [index for index, value in enumerate(values) if not is_wrong_option(part, value)]
    if [values[index] for index in right_indexes] != [round_option(part.key, part.kind)]:
        return None
    mistakes = tuple(
        Mistake(number, values.index(rounded), hint)
        for number, value, hint in part.mistakes
        if (rounded := round_option(value, part.kind)) in values and is_wrong_option(part, rounded)
    )
    options = tuple(
        Option(value, partial(_render_number, value, text)) for value, text in zip(values, texts, strict=True)
    )
    return SelectOnePart(
        part.name, right_indexes[0], "select_one", mistakes=mistakes, options=options, label=part.label,
        is_unverified=part.is_unverified,
    )  # fmt: skip
