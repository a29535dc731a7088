"""Grades a formula by its values at the part's sample points. `expression-formula.js` mirrors it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from quizgen.answers.base import Mistake, Verdict
from quizgen.answers.expression_evaluator import ExpressionError, evaluate_expression
from quizgen.answers.expression_parser import list_capitals, parse_expression
from quizgen.answers.expression_text import GRAMMAR, format_message, make_unreadable, normalize_response
from quizgen.answers.formula_part import FormulaPart
from quizgen.answers.key import FormulaKey
from quizgen.core.rational import Fraction, parse_fraction

_EXACT_TOLERANCE = parse_fraction(GRAMMAR["formula"]["exact_tolerance"])
_ROUGH_TOLERANCE = parse_fraction(GRAMMAR["formula"]["rough_tolerance"])


def grade_formula(part: FormulaPart, response: str) -> Verdict[FormulaKey]:
    """Return a verdict for any text. The verdict's value has the student's own text, and no LaTeX."""
    try:
        if not (text := normalize_response(response, list_capitals(part.variables))):
            raise ExpressionError("empty")
        values = _evaluate_at_points(part, text, is_alternative=False)
    except ExpressionError as error:
        return make_unreadable(error)
    formula = FormulaKey(values, text, "")
    if _is_right(part, values, _EXACT_TOLERANCE):
        return Verdict("right", formula, format_message("right"))
    with suppress(ExpressionError):
        if _is_right(part, _evaluate_at_points(part, text, is_alternative=True), _EXACT_TOLERANCE):
            return make_unreadable(ExpressionError("grouping"))
    if mistake := _find_mistake(part, values):
        return Verdict("mistake", formula, format_message("mistake"), mistake)
    if re.search(GRAMMAR["decimal"], text) and _is_right(part, values, _ROUGH_TOLERANCE):
        return Verdict("rough", formula, format_message("decimals"))
    return Verdict("wrong", formula, format_message("wrong"))


def serialize_formula_part(part: FormulaPart) -> dict[str, object]:
    """Serialize `part` for `gradeFormula` in expression-formula.js."""
    return {
        "kind": part.kind,
        "variables": part.variables,
        "points": [list(map(str, point)) for point in part.points],
        "right": [list(map(str, formula.values)) for formula in _iterate_right_formulas(part)],
        "mistakes": [list(map(str, mistake.value.values)) for mistake in part.mistakes],
    }


def _evaluate_at_points(part: FormulaPart, text: str, *, is_alternative: bool) -> tuple[Fraction, ...]:
    tree = parse_expression(text, part.variables, is_alternative=is_alternative)
    values = []
    for point in part.points:
        variables = dict(zip(part.variables, point, strict=True))
        try:
            values.append(evaluate_expression(tree, variables))
        except ExpressionError as error:
            if error.message_id in ("large", "complex"):
                raise
            assignments = ", ".join(f"{name} = {value!s}" for name, value in variables.items())
            raise ExpressionError("undefined", point=assignments) from None
    return tuple(values)


def _iterate_right_formulas(part: FormulaPart) -> Iterator[FormulaKey]:
    yield part.key
    yield from (alternative.value for alternative in part.alternatives)


def _is_right(part: FormulaPart, values: Sequence[Fraction], tolerance: Fraction) -> bool:
    return any(_matches_formula(formula, values, tolerance) for formula in _iterate_right_formulas(part))


def _find_mistake(part: FormulaPart, values: Sequence[Fraction]) -> Mistake[FormulaKey] | None:
    return next((each for each in part.mistakes if _matches_formula(each.value, values, _EXACT_TOLERANCE)), None)


def _matches_formula(formula: FormulaKey, values: Sequence[Fraction], tolerance: Fraction) -> bool:
    pairs = zip(values, formula.values, strict=True)
    return all(abs(value - expected) <= tolerance * abs(expected) for value, expected in pairs)
