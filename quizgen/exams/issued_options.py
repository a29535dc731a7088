"""Arranges a paper's options when it is issued, and keeps them in that order through a correction."""

from quizgen.answers.numeric_types import NUMERIC_KINDS
from quizgen.answers.selection import SelectionPart
from quizgen.core.errors import QuizgenError
from quizgen.exams.issue_record import StoredVariant
from quizgen.problems.arrangement import convert_to_choice, restore_arrangement, shuffle_options
from quizgen.problems.checker import Problem


def arrange_problem(checked: Problem, seed: str, *, is_choice: bool) -> Problem:
    """Return `checked` with its options shuffled and, if `is_choice`, with its numeric parts as choices."""
    shuffled = shuffle_options(checked, seed)
    return convert_to_choice(shuffled, seed) if is_choice else shuffled


def has_other_conversion(variant: StoredVariant, *, is_choice: bool) -> bool:
    """Return whether `variant` was issued with `as: choice` although `is_choice` is false, or the reverse."""
    if is_choice:
        return any(part.kind in NUMERIC_KINDS for part in variant.parts)
    return any(_is_converted(variant, name) for name in variant.arrangement)


def carry_over_options(checked: Problem, issued: StoredVariant, seed: str, *, is_choice: bool) -> Problem:
    """Return the corrected problem `checked` with the options of `issued`, so that each letter keeps its meaning.

    Raise QuizgenError if those options no longer fit. Parts that had no options are arranged by `seed`.
    """
    arrangement = dict(arrange_problem(checked, seed, is_choice=is_choice).arrangement)
    texts_by_name = {part.name: part.details["options"] for part in issued.parts if "options" in part.details}
    for part in (part for part in checked.parts if part.name in texts_by_name):
        if isinstance(part, SelectionPart):
            issued_order = None if _is_converted(issued, part.name) else issued.arrangement.get(part.name)
            current_texts = [option.format_text() for option in part.options]
            arrangement[part.name] = _match_options(part.name, texts_by_name[part.name], issued_order, current_texts)
        elif part.name in arrangement and _is_converted(issued, part.name):
            arrangement[part.name] = issued.arrangement[part.name]
    return restore_arrangement(checked, arrangement)


def _is_converted(variant: StoredVariant, part_name: str) -> bool:
    """An arrangement lists a converted part's options as strings, and a shuffled part's as indexes."""
    return any(isinstance(entry, str) for entry in variant.arrangement.get(part_name, ()))


def _match_options(
    part_name: str, issued_texts: list[str], issued_order: list[int] | None, current_texts: list[str]
) -> list[int]:
    """Return each issued option's index in `current_texts`. A reworded option must have kept its index."""
    pairs = zip(issued_texts, issued_order or range(len(issued_texts)), strict=True)
    order = [current_texts.index(text) if text in current_texts else index for text, index in pairs]
    if sorted(order) != list(range(len(current_texts))):
        raise QuizgenError(f"The options of `{part_name}` no longer match those that were issued.")
    return order
