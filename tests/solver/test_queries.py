"""The queries beyond `P`, `E` and `Var`, and models whose values or weights are intervals."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest

import quizgen
from quizgen.cli import main
from tests.solver.helpers import assert_matches, get_error, solve_model

DICE = "a = die(6)\nb = die(6)\nanswer = "


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SD(a)", "1.707825127659933063870173"),
        ("SD(a, given=a in [1, 4])", "3/2"),
        ("Cov(a, a + b)", "35/12"),
        ("Cov(a, b)", "0"),
        ("Cov(a, b, given=a + b == 7)", "-35/12"),
        ("Corr(a, a + b)", "0.7071067811865475244008444"),
        ("Corr(y=a, x=3 - 2 * a)", "-1"),
        ("quantile(a, 1/2)", "3"),
        ("quantile(a, 0.51)", "4"),
        ("quantile(a + b, 1)", "12"),
        ("quantile(a, P(b == 1), given=a > b)", "3"),
        ("entropy(pick('abc', [5, 3, 2]))", "1.485475297227334319499038"),
        ("entropy(pick('abc', [2, 1, 1]))", "3/2"),
        ("entropy(a, given=a == 2)", "0"),
        ("independent(a + b == 7, a)", "1"),
        ("independent(a + b == 8, a)", "0"),
        ("independent(a % 2, b % 2, given=(a + b) % 2 == 0)", "0"),
        ("independent(flip(a / 6), a > 3)", "0"),
        ("count_outcomes(a * b)", "18"),
        ("count_outcomes([a, b], given=a < b)", "15"),
        ("count_outcomes(pick([{1: 0, 2: 0}, {2: 0, 1: 0}]))", "1"),
        ("E(sqrt(a), given=a <= 2)", "1.207106781186547524400844"),
        ("P(all(repeat(2, flip(exp(-1)))))", "0.1353352832366126918939995"),
        ("P(sum(repeat(3, flip(1 / sqrt(2)))) == 3)", "0.3535533905932737622004222"),
        ("P(pick([1, 2], weights=[pi, 1]) == 2)", "0.2414530070052238546555693"),
        ("P(sqrt(a) ** 2 == a)", "1"),
    ],
)
def test_query_returns_expected_value(query, expected):
    assert_matches(solve_model(DICE + query), expected)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("Corr(a, 1)", "`y` has variance 0"),
        ("quantile(a, 0)", "above 0 and at most 1"),
        ("quantile(a, b / 6)", "`p` of `quantile` cannot be random"),
        ("quantile(pick('ab'), 1/2)", "must be a number"),
        ("Cov(a)", "Call this as `Cov(x, y, given=...)`"),
        ("count_outcomes(a, given=a > 6)", "probability zero"),
        ("P(flip(sqrt(2)))", "between 0 and 1"),
        ("normal_cdf(1)", "belongs in `work`"),
        ("round(E(a))", "belongs in `work`"),
        ("E(log(a - 1))", "must be positive"),
    ],
)
def test_invalid_query_raises_located_error(query, message):
    error = get_error(DICE + query)
    assert message in error.message
    assert error.location.line == 12


def test_solve_command_and_api_return_proven_digits(tmp_path, capsys):
    text = "sd = SD(die(6))\nmean = E(die(6))"
    (path := tmp_path / "model.txt").write_text(text, encoding="utf-8")
    main(["solve", str(path), "--json"])
    assert json.loads(capsys.readouterr().out) == {"sd": "1.707825127659933063870173", "mean": "7/2"}
    main(["solve", str(path)])
    assert capsys.readouterr().out == "sd ≈ 1.707825127659933063870173\nmean = 7/2 = 3.5\n"
    assert quizgen.solve(text) == {"sd": Decimal("1.707825127659933063870173"), "mean": Fraction(7, 2)}
