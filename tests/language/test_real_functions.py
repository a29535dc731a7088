"""Irrational functions, and rationals past the digit limit. Expected digits are from mpmath."""

import pytest

from quizgen.core.errors import QuizgenError
from tests.language.test_expressions import run_block
from tests.solver.helpers import assert_matches


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sqrt(2)", "1.414213562373095048801689"),
        ("sqrt(9/4)", "3/2"),
        ("8 ** (2/3)", "4"),
        ("2 ** pi", "8.824977827076287623856430"),
        ("exp(-1)", "0.3678794411714423215955238"),
        ("log(2)", "0.6931471805599453094172321"),
        ("log(8, base=2)", "3"),
        ("floor(-pi) + ceil(7/2) * 10", "36"),
        ("floor(sqrt(2) ** 2)", "2"),
        ("len(range(sqrt(2) ** 2))", "2"),
        ("round(pi, 4)", "3927/1250"),
        ("round(-2.5) + round(0.125, decimal_places=2)", "-287/100"),
        ("normal_cdf(1)", "0.8413447460685429485852325"),
        ("normal_quantile(0.9)", "1.281551565544600466965103"),
        ("0.999 ** 2000", "0.1351999253974996791500024"),
        ("2 ** 13_000 / 2 ** 12_999", "2.000000000000000000000000"),
        ("comb(40_000, 20_000) / comb(39_999, 20_000)", "2.000000000000000000000000"),
        ("factorial(20_000) / factorial(19_999)", "20000.00000000000000000000"),
        ("[pi for pi in [3]][0]", "3"),
    ],
)
def test_function_returns_exact_rational_or_proven_interval(text, expected):
    assert_matches(run_block(f"value = {text}")["value"], expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sqrt(-1)", "at least 0"),
        ("sqrt('a')", "must be a number"),
        ("log(0)", "must be positive"),
        ("log(2, 1)", "different from 1"),
        ("(-8) ** (1/3)", "positive base"),
        ("normal_quantile(1)", "strictly between 0 and 1"),
        ("round(1, 10**9)", "at most 100"),
        ("range(pi)", "whole number"),
        ("9 ** 9 ** 9", "supported range"),
        ("factorial(10**9)", "supported range"),
        ("ln(2)", "`log(x)`"),
        ("inf", "Unknown name"),
    ],
)
def test_invalid_argument_raises_located_error(text, message):
    with pytest.raises(QuizgenError) as caught:
        run_block(f"value = {text}")
    assert message in caught.value.message
    assert caught.value.location.line == 10
