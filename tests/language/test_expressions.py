"""Values, formatting and error messages of expressions."""

from fractions import Fraction

import pytest

import quizgen.solver.model  # noqa: F401 (registers the draws)
from quizgen.core.errors import QuizgenError, SourceText
from quizgen.language.builtin_functions import FUNCTIONS, WORK_FUNCTIONS
from quizgen.language.compiler import Compiler, compile_expression, evaluate_expression
from quizgen.language.resolver import resolve_block
from quizgen.language.values import format_canonical, format_literal


def evaluate_text(text):
    return evaluate_expression(SourceText(text, "f.md"))


def run_block(text):
    source = SourceText(text, "f.md", 10)
    return Compiler(source, WORK_FUNCTIONS).compile_block(resolve_block(source, (), {*FUNCTIONS, *WORK_FUNCTIONS}))({})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1 + 0.2", Fraction(3, 10)),
        ("1_0.5e-1", Fraction(21, 20)),
        ("0.12345678901234567890123", Fraction(12345678901234567890123, 10**23)),
        ("['é', 0.1][1]", Fraction(1, 10)),
        ("2 ** -2", Fraction(1, 4)),
        ("-2 ** 2", -4),
        ("True / 3", Fraction(1, 3)),
        ("[7.5 // 2, -7 % 3, 7.5 % 2]", (3, 2, Fraction(3, 2))),
        ("[1, 2] == (1, 2)", True),
        ("2 * [0] + [1] * (4 / 2)", (0, 0, 1, 1)),
        ("[5, 6, 7][4 / 2]", 7),
        ("[5, 6, 7][2 / 2 :]", (6, 7)),
        ("span(0, 1, 0.5)", (0, Fraction(1, 2), 1)),
        ("span(3, 1, -1) + span(3, 1)", (3, 2, 1)),
        ("[x * y for x, y in zip([1, 2], [3, 4]) if x > 1]", (8,)),
        ("[[x for x in range(x)] for x in [1, 2]]", ((0,), (0, 1))),
        ("{x: x * x for x in range(3)}[2]", 4),
        ("[x for x in {'b', 'c', 'a'}]", ("a", "b", "c")),
        ("[prod([]), sum([]), max([], default=0), count('hello', 'l')]", (1, 0, 0, 2)),
        ("any(1 / x > 0 for x in [1, 0])", True),
        ("[relation(2, 2) for relation in [at_most, less_than, exactly]]", (True, False, True)),
    ],
)
def test_values_are_exact(text, expected):
    assert evaluate_text(text) == expected


def test_a_name_hides_a_function_except_in_calls():
    assert compile_expression(SourceText("count([count, 1], 3)", "f.md"), ["count"])({"count": 3}) == 1


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_decimals_are_read_from_the_right_line(end):
    assert run_block(f"a = 0.1{end}b = 0.7{end}c = comb(4, 2)") == {"a": Fraction(1, 10), "b": Fraction(7, 10), "c": 6}


def test_value_formats_as_written_or_canonically():
    text = '[0.50, 2/4, -0.5, "a\\"b", {2: True, 1: at_most}]'
    assert format_literal(evaluate_text(text)) == text
    assert format_canonical(evaluate_text(text)) == '[1/2, 1/2, -1/2, "a\\"b", {1: at_most, 2: True}]'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("b = (1 +", "Syntax error"),
        ("b = 5%", "percentage"),
        ("b = 2 × 3", "plain `*`"),
        ("b = 2 ^ 3", "`**`"),
        ("b = totl", "Did you mean `total`?"),
        ("b = last", "before the line that defines it"),
        ("b = sum", "needs brackets"),
        ("b = die(6)", "belongs in a `model`"),
        ("b = sorted([1], revers=True)", "Did you mean `reverse`?"),
        ("b = 1 / (total - 1)", "divides by zero"),
        ("b = (-4) ** 0.5", "positive base"),
        ("b = 1 + 'a'", "a number and text"),
        ("b = [1][1]", "Items count from 0"),
        ("b = {1: 2}[3]", "no key 3"),
        ("b = max([])", "empty list"),
        ("b = [x for x, y in [[1]]]", "names after `for`"),
        ("b = sorted([{1}, {2}])", "Sets have no order"),
        ("b = {{1: 2}}", "A dict cannot be"),
        ("b = '\\theta'", "put r before"),
        ("b = total.real", "Attributes"),
        ("b = (lambda: 1)", "`lambda`"),
        ("b = f'{total}'", "f-strings"),
        ("b = t'{total}'", "t-strings"),
        ("b = [*x for x in [[1], [2]]]", "Unpacking with"),
        ("b = {**x for x in [{1: 2}]}", "Unpacking with"),
        ("b = '%s' % 1", "not on text"),
        ("b = open('f')", "Unknown function"),
        ("b = __builtins__", "Unknown name"),
        ("b = total(1, 2)", "cannot be called"),
        ("__builtins__ = 1", "name = expression"),
        ("import os", "name = expression"),
        ("total += 1", "name = expression"),
    ],
)
def test_error_names_file_line_and_cause(line, cause):
    with pytest.raises(QuizgenError) as caught:
        run_block(f"total = 1\n# a comment\n{line}\nlast = 2")
    assert str(caught.value).startswith("f.md:12: ")
    assert cause in caught.value.message
