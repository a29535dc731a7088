"""Parses a score that a person typed, in `decisions.csv` or in the table of responses."""

import re
import unicodedata

from quizgen.core.rational import Fraction, parse_fraction, round_to_multiple
from quizgen.grading.results import CSV_DECIMAL_PLACES, format_score

_SCORE = re.compile(r"(?=[.,]?[0-9])([0-9]{0,9})(?:[.,]([0-9]{0,20}))? ?(?:(%)|pts?|points?)?", re.IGNORECASE)


def parse_score(text: str, max_score: Fraction) -> Fraction | None:
    """Return the points or the percentage in `text` as points, or None unless they are from 0 to `max_score`."""
    if not (match := _SCORE.fullmatch(unicodedata.normalize("NFKC", text))):
        return None
    integer_digits, decimal_digits, percent_sign = match.groups("")
    score = parse_fraction(f"{integer_digits or 0}.{decimal_digits}0")
    if percent_sign:
        score *= max_score / 100
    elif len(decimal_digits) > 1 and score == round_to_multiple(max_score, Fraction(1, 10 ** len(decimal_digits))):
        score = max_score  # 0.33 out of a third
    return score if score <= max_score else None


def format_score_requirement(max_score: Fraction) -> str:
    """Return the end of a sentence that says which texts `parse_score` accepts."""
    limit = format_score(max_score, CSV_DECIMAL_PLACES)
    return f"must be a decimal from 0 to {limit}, or a percentage of that, such as 50%."
