"""Chooses the options that one student sees: their order, and the wrong options of `as: choice`."""

import random
from collections.abc import Iterator

from quizgen.answers.numeric import Part
from quizgen.answers.selection import SelectionPart
from quizgen.core.number_formatting import (
    MAX_DECIMAL_PLACES,
    SIGNIFICANT_DIGITS,
    count_decimal_places,
    format_fixed_point,
    format_significant,
    needs_exponent,
)
from quizgen.core.rational import Fraction, get_leading_exponent, round_to_multiple
from quizgen.problems.checker import Problem
from quizgen.problems.part_arrangement import Arrangement, is_wrong_option, round_option

OPTION_COUNT = 4
_MAX_GRID_DENOMINATOR = 100
_WALK_LENGTH = 24
_REFINEMENTS = (1, 2, 5, 10, 100, 1000)


def shuffle_options(problem: Problem, seed: str) -> Problem:
    """Return `problem` with the options of each `shuffle=True` part in the order that `seed` gives."""
    arrangement = {}
    for part in problem.arrange_parts({}).parts:
        if isinstance(part, SelectionPart) and part.is_shuffled:
            arrangement[part.name] = _make_generator(problem, part.name, seed).sample(
                range(len(part.options)), len(part.options)
            )
    return problem.arrange_parts(problem.arrangement | arrangement)


def convert_to_choice(problem: Problem, seed: str) -> Problem:
    """Return `problem` with each numeric part as a `select_one`, whose options and their order `seed` gives."""
    arrangement = {}
    for part in problem.arrange_parts({}).parts:
        if isinstance(part, Part):
            generator = _make_generator(problem, part.name, seed)
            values = _choose_values(part, generator)
            arrangement[part.name] = _format_alike(generator.sample(values, len(values)), part.kind)
    return problem.arrange_parts(problem.arrangement | arrangement)


def restore_arrangement(problem: Problem, arrangement: Arrangement) -> Problem:
    """Return `problem` with a stored `Problem.arrangement`. Raise QuizgenError if a correction made it invalid."""
    return problem.arrange_parts(arrangement)


def _make_generator(problem: Problem, part_name: str, seed: str) -> random.Random:
    return random.Random(f"{seed}\0{problem.code}\0{part_name}")


def _choose_values(part: Part, generator: random.Random) -> list[Fraction]:
    """Draw the key's rank uniformly, then fill each side of it with known mistakes first."""
    key = round_option(part.key, part.kind)
    mistakes = [round_option(mistake.value, part.kind) for mistake in part.mistakes]
    generator.shuffle(mistakes)
    values, rough_range = [key], part.get_rough_range()

    def is_plausible(value: Fraction) -> bool:
        if (part.kind == "whole" and value.denominator != 1) or (rough_range and rough_range.contains(value)):
            return False
        return (not part.is_probability or 0 <= value <= 1) and is_wrong_option(part, value)

    def add_values(direction: int, count: int) -> None:
        target_count = len(values) + count
        for candidates in (mistakes, _iterate_fillers(part, direction, generator)):
            for value in candidates:
                if len(values) == target_count:
                    return
                if (value - key) * direction > 0 and value not in values and is_plausible(value):
                    values.append(value)

    add_values(-1, generator.randrange(OPTION_COUNT))
    # A key at or near the end of its range leaves too few values on one side, so the other side has the remainder.
    for direction in (1, -1):
        add_values(direction, OPTION_COUNT - len(values))
    return values


def _iterate_fillers(part: Part, direction: int, generator: random.Random) -> Iterator[Fraction]:
    """Yield random walks from the key in `direction`. They keep to its denominator, so that it is not the roundest."""
    key = part.key
    for refinement in _REFINEMENTS:
        unit = Fraction(1, key.denominator * (1 if part.kind == "whole" else refinement))
        value = key
        for _ in range(_WALK_LENGTH):
            value = _take_step(part, value, Fraction(generator.randint(115, 170), 100) ** direction)
            on_grid = round_to_multiple(value, unit) if key.denominator <= _MAX_GRID_DENOMINATOR else value
            candidate = round_option(on_grid, part.kind)
            # A probability of 0 or 1, or a value of the opposite sign, is too easy to rule out.
            if part.is_probability:
                is_credible = 0 < candidate < 1
            else:
                is_credible = not key or candidate * key > 0 or (part.kind == "whole" and not candidate)
            if is_credible:
                yield candidate


def _take_step(part: Part, value: Fraction, factor: Fraction) -> Fraction:
    """Return a value above `value` if `factor` exceeds 1, and otherwise below it. A probability moves in its odds."""
    if part.is_probability and 0 < value < 1:
        odds = value / (1 - value) * factor
        return odds / (1 + odds)
    if part.is_probability or not value:
        return value + (factor - 1) / 2
    return value * factor if value > 0 else value / factor


def _format_alike(values: list[Fraction], kind: str) -> list[str]:
    """Format `values` as integers if all are, and otherwise with trailing zeros, so that no format marks the key."""
    if any(map(needs_exponent, values)):
        return [format_significant(value)[0] for value in values]
    if all(value.denominator == 1 for value in values):
        return [str(value) for value in values]
    if kind == "money":
        return [format_fixed_point(value, 2) for value in values]
    exact_counts = [count_decimal_places(value, MAX_DECIMAL_PLACES) or 0 for value in values]
    if max(exact_counts) <= 2:
        return [format_fixed_point(value, max(exact_counts)) for value in values]
    return [
        format_fixed_point(
            value, max(count, SIGNIFICANT_DIGITS - 1 - get_leading_exponent(value or max(map(abs, values))))
        )
        for value, count in zip(values, exact_counts, strict=True)
    ]
