"""`beta` variables, against closed forms that the solver does not use."""

from fractions import Fraction
from math import comb, factorial

import pytest

from tests.solver.helpers import get_error, solve_model


def compute_beta_function(a, b):
    return Fraction(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))


def compute_beta_cdf(x, a, b):
    return sum(comb(a + b - 1, j) * x**j * (1 - x) ** (a + b - 1 - j) for j in range(a, a + b))


def compute_win_probability(a, b, c, d):
    return sum(
        compute_beta_function(c + i, d + b) / ((b + i) * compute_beta_function(1 + i, b) * compute_beta_function(c, d))
        for i in range(a)
    )


@pytest.mark.parametrize(("a", "b"), [(1, 1), (2, 5), (7, 3)])
@pytest.mark.parametrize(("n", "k"), [(0, 0), (1, 1), (6, 2), (20, 20)])
@pytest.mark.parametrize(
    "wins",
    [
        "sum(repeat(n, flip(theta)))",
        "count([flip(1 - theta) for i in range(n)], False)",
        "sum(repeat(n // 2, flip(theta))) + sum(repeat(n - n // 2, 1 if flip(theta) else 0))",
    ],
)
def test_posterior_matches_closed_form(wins, a, b, n, k):
    model_text = f"""
theta = beta(a, b)
seen = {wins} == k
answers = [P(seen), E(theta, seen), Var(theta, seen), P(flip(theta), seen), P(0.2 < theta <= 2/3, seen)]
"""
    c, d = a + k, b + n - k
    mean = Fraction(c, c + d)
    between = compute_beta_cdf(Fraction(2, 3), c, d) - compute_beta_cdf(Fraction(1, 5), c, d)
    expected = (
        comb(n, k) * compute_beta_function(c, d) / compute_beta_function(a, b),
        mean,
        mean * (1 - mean) / (c + d + 1),
        mean,
        between,
    )
    assert solve_model(model_text, a=a, b=b, n=n, k=k) == expected


@pytest.mark.parametrize(("n", "x", "y"), [(3, 3, 0), (10, 4, 6), (60, 20, 12)])
def test_posterior_comparison_matches_closed_form(n, x, y):
    model_text = """
red = beta(1, 1)
blue = beta(2, 3)
reds = sum(repeat(n, flip(red)))
blues = sum(repeat(n, flip(blue)))
answer = P(red > blue, given=reds == x and blues == y)
"""
    assert solve_model(model_text, n=n, x=x, y=y) == compute_win_probability(1 + x, 1 + n - x, 2 + y, 3 + n - y)


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("E(max(s, t))", "2/3"),
        ("E(min(repeat(4, beta(1, 1))))", "1/5"),
        ("E(s * t)", "1/4"),
        ("E(s * s)", "1/3"),
        ("Var(s - t)", "1/6"),
        ("P(s < t < 1/2)", "1/8"),
        ("P(s < t and t < s)", "0"),
        ("P(s == 1/2)", "0"),
        ("P(s <= s)", "1"),
        ("P(s > 2)", "0"),
        ("P(1 - 2 * s > 1/2)", "1/4"),
        ("P(at_least(s, 0.9))", "1/10"),
        ("P(max(s, t) == s, given=t > 1/2)", "1/4"),
        ("E(s, given=s > t)", "2/3"),
        ("P(all(repeat(3, flip(s))))", "1/4"),
        ("P(all(repeat(3, flip(beta(1, 1)))))", "1/8"),
        ("P(all(repeat(3, s > 1/2)))", "1/2"),
        ("P(repeat(3, flip(s)) == [True, False, True])", "1/12"),
        ("P(repeat(3, flip(s))[2], given=flip(s))", "2/3"),
        ("P(len(set(repeat(2, flip(s)))) == 1)", "2/3"),
        ("E(s, given=all(repeat(2, flip(s / 2 + 1/4))))", "17/26"),
        ("E(s, given=flip(pick([s, t])))", "7/12"),
        ("E(s, given=sum(repeat(2, flip(s) + flip(1/2))) == 4)", "3/4"),
        ("E(s, given=flip(s if flip(1/3) else 1/5))", "16/27"),
    ],
)
def test_uniform_beta_query_is_exact(query, answer):
    assert solve_model(f"s = beta(1, 1)\nt = beta(1, 1)\nanswer = {query}") == Fraction(answer)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("E(abs(s - t))", Fraction(1, 3)),
        ("P(s * s > 1/4)", Fraction(1, 2)),
        ("P(s + t > 1)", Fraction(1, 2)),
        ("E(pick([0, 1], weights=[s, t]))", Fraction(1, 2)),
        ("E(sorted([s, t])[0])", Fraction(1, 3)),
        ("E(1 if s else 0)", 1),
    ],
)
def test_beta_query_beyond_polynomials_uses_continuous_solver(query, expected):
    assert solve_model(f"s = beta(1, 1)\nt = beta(1, 1)\nanswer = {query}") == expected


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("E(1 / s)", "mean is infinite"),
        ("P(flip(2 * s))", "between 0 and 1"),
        ("distribution(s)", "needs a discrete value"),
        ("E(sum(E(chance) for chance in [s, t]))", "cannot be solved exactly"),
    ],
)
def test_invalid_beta_query_raises_error(query, message):
    error = get_error(f"s = beta(1, 1)\nt = beta(1, 1)\nanswer = {query}")
    assert message in error.message
    assert error.location.line == 12
