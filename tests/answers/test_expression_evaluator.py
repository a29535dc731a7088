import math
import random

import pytest

from quizgen.answers.expression_evaluator import ExpressionError, evaluate_expression
from quizgen.answers.expression_parser import parse_expression
from quizgen.core import real
from quizgen.core.rational import Fraction


def evaluate_text(text, **variables):
    return evaluate_expression(parse_expression(text, list(variables)), variables)


@pytest.mark.parametrize(
    ("text", "compute_reference", "low", "high"),
    [
        ("exp(t)", real.exp, -2000, 2000),
        ("ln(t^9)", lambda t: real.log(t**9), 0, 30),
        ("sqrt(t)", real.sqrt, 0, 1000),
        ("t^pi", lambda t: real.power(t, real.get_pi()), 0, 50),
        ("(1-1/t)^1000000", lambda t: real.power(1 - 1 / t, 1_000_000), 1000, 100_000),
        ("phi(t)", real.normal_cdf, -10, 10),
        ("1-phi(t)", lambda t: real.normal_cdf(-t), 7, 100),
        ("invnorm(t)", real.normal_quantile, 0, 1),
        ("invnorm(t^60)", lambda t: real.normal_quantile(t**60), 0, 1),
    ],
)
def test_irrational_result_matches_interval_arithmetic_to_38_digits(text, compute_reference, low, high):
    generator = random.Random(text)
    for _ in range(12):
        argument = low + (high - low) * Fraction(generator.randrange(1, 9973), 9973)
        expected = real.get_midpoint(compute_reference(argument))
        assert abs(evaluate_text(text, t=argument) - expected) * 10**38 <= abs(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1-365!/(342!*365^23)", 1 - Fraction(math.perm(365, 23), 365**23)),
        ("c(1000,500)/2^1000", Fraction(math.comb(1000, 500), 2**1000)),
        ("0.1+0.2", Fraction(3, 10)),
        ("2^3^2", 512),
        ("-2^2", -4),
        ("(-2)^3", -8),
        ("(-1)^(10^9+1)", -1),
        ("0^0+0!", 2),
        ("sqrt(9)!", 6),
        ("8^(1/3)", 2),
        ("floor(ln(8)/ln(2))", 3),
        ("ceil(-1.5)", -1),
    ],
)
def test_rational_result_is_exact(text, expected):
    assert evaluate_text(text) == expected


@pytest.mark.parametrize(
    ("text", "message_id"),
    [
        ("9^9^9^9", "large"),
        ("0.5^9^9", "large"),
        ("(10^900)!", "large"),
        ("c(10^900,10^800)", "large"),
        ("exp(exp(exp(9)))", "large"),
        ("phi(-10^9)", "large"),
        ("+".join(["invnorm(0.1)"] * 70), "complex"),
        ("√" * 900 + "2", "complex"),
        ("e" * 900, "complex"),
        ("0^-1", "zero"),
        ("ln(0)", "domain"),
        ("invnorm(1)", "domain"),
        ("(-1)!", "count"),
    ],
    ids=lambda value: value[:20],
)
def test_undefined_or_oversized_expression_is_refused(text, message_id):
    with pytest.raises(ExpressionError, match=message_id):
        evaluate_text(text)
