"""Follow-through: whether a part is right given the student's own wrong answers to earlier parts.

Python runs `work` again with those answers substituted. The browser evaluates the trees of `serialize_dependencies`
instead, in `expression-follow-through.js`.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from quizgen.answers.base import BasePart, Verdict
from quizgen.answers.expression_evaluator import Expression, round_result
from quizgen.answers.numeric import Part, compute_band
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction
from quizgen.core.real import Real
from quizgen.language.builtin_functions import WORK_FUNCTIONS
from quizgen.language.compiler import Compiler
from quizgen.language.parsing import Statement
from quizgen.language.resolver import get_referenced_names
from quizgen.language.values import RATIONAL_TYPES, Environment
from quizgen.problems.work_block import WorkBlock
from quizgen.problems.work_expressions import build_expression

_UNDEFINED: Expression = ["/", "0", "0"]


def find_follow_through(
    work: WorkBlock, params: Environment, parts: Sequence[BasePart[Any]], verdicts: Mapping[str, Verdict[Any]]
) -> dict[str, Fraction]:
    """Return each numeric part that is not right but follows from earlier answers, with the value that follows.

    `parts` are in the order of the question. A part without a readable response takes its value from `work`.
    """
    followed_values: dict[str, Fraction] = {}
    # A student may carry forward the rounded value that they typed, or the unrounded one behind it.
    typed: dict[str, Fraction] = {}
    unrounded: dict[str, Fraction] = {}
    has_wrong_answer = False
    for part in parts:
        verdict = verdicts.get(part.name)
        if not isinstance(part, Part) or verdict is None or verdict.value is None:
            continue
        if has_wrong_answer and verdict.name != "right":
            expected = compute_line(work, params, part.name, unrounded)
            if expected is not None and not _is_key(part, expected):
                for value in (expected, compute_line(work, params, part.name, typed)):
                    if value is not None and compute_band(value, part.kind).contains(verdict.value):
                        followed_values.setdefault(part.name, value)
        has_wrong_answer |= verdict.name != "right"
        typed[part.name] = verdict.value
        unrounded[part.name] = part.key if verdict.name == "right" else followed_values.get(part.name, verdict.value)
    return followed_values


def compute_line(work: WorkBlock, params: Environment, name: str, answers: Mapping[str, Fraction]) -> Fraction | None:
    """Return the line `name` with `answers` in place of their lines, or None if that gives no number."""
    try:
        result = _compile_line(work, name, frozenset(answers))(params | _convert_to_values(answers))[name]
    except QuizgenError:  # A wrong answer can be outside the domain, as in comb(2.5, 2).
        return None
    if isinstance(result, Real):
        return round_result(result.midpoint)
    return Fraction(result) if type(result) in RATIONAL_TYPES else None


def serialize_dependencies(work: WorkBlock, params: Environment, names: Sequence[str]) -> dict[str, Expression]:
    """Return each of the lines `names` as an expression in the earlier ones. They may be parts or other lines.

    A line is absent if it reads no earlier one, or if `build_expression` cannot express it.
    """
    trees = {name: _build_dependency(work, params, name, names[:index]) for index, name in enumerate(names)}
    return {name: tree for name, tree in trees.items() if tree is not None}


def _build_dependency(work: WorkBlock, params: Environment, name: str, earlier: Sequence[str]) -> Expression | None:
    required = _find_required_lines(work, name, frozenset())
    if not (variables := [line for line in earlier if line in required]):
        return None
    if (tree := build_expression(work, params, name, variables)) is not None:
        return tree
    # A variable that sets a length, an index or a filter is fixed at its key, and the tree is undefined elsewhere.
    keys = {line: compute_line(work, params, line, {}) for line in variables}
    fixed = _convert_to_values({line: key for line, key in keys.items() if key is not None})
    tree = build_expression(work, params | fixed, name, keys.keys() - fixed.keys())
    for line in variables:
        others = {other: key for other, key in fixed.items() if other != line}
        if (candidate := build_expression(work, params | others, name, keys.keys() - others.keys())) is not None:
            tree, fixed = candidate, others
    for line, key in fixed.items():
        tree = tree and ["if", ["=", ["variable", line], str(key)], tree, _UNDEFINED]
    return tree


def _convert_to_values(numbers: Mapping[str, Fraction]) -> Environment:
    """The language represents an integer as `int`, and has no `InexactKey`."""
    return {line: int(number) if number.denominator == 1 else +number for line, number in numbers.items()}


def _is_key(part: Part, value: Fraction) -> bool:
    """An inexact key and a recomputed value differ in their last digits."""
    return bool(abs(value - part.key) * 10**15 <= abs(part.key))


@lru_cache(maxsize=1024)
def _find_required_lines(work: WorkBlock, name: str, substituted: frozenset[str]) -> frozenset[str]:
    """Return `name` and every line that it reads, directly or not, other than the `substituted` lines."""
    required = {name}
    for line, tree in reversed(work.lines.items()):
        if line in required:
            required |= (get_referenced_names(tree) & work.lines.keys()) - substituted
    return frozenset(required)


@lru_cache(maxsize=1024)
def _compile_line(work: WorkBlock, name: str, substituted: frozenset[str]) -> Callable[[Environment], Environment]:
    required = _find_required_lines(work, name, substituted)
    statements = [Statement(line, tree) for line, tree in work.lines.items() if line in required]
    return Compiler(work.source, WORK_FUNCTIONS).compile_block(statements)
