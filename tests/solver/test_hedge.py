"""The `hedge` query."""

from fractions import Fraction

import pytest

from tests.solver.helpers import get_error, solve_model


def make_race_model(returns):
    """Return a model in which `returns` has a row for each winner and a column for each bet."""
    return f"returns = {returns}\nstakes = hedge(pick(returns))"


@pytest.mark.parametrize(
    ("returns", "stakes"),
    [
        ("[[2, 0], [0, 4]]", "1/2 1/4"),
        ("[[2, 2.5, 0], [0, 0, 4]]", "0 2/5 1/4"),  # the better of two prices
        ("[[2, 2, 0], [0, 0, 4]]", "1/2 0 1/4"),  # equal prices
        ("[[2, 0, 0], [0, 0, 4]]", "1/2 0 1/4"),  # a bet that never pays
        ("[[2, 0], [2, 0], [0, 3]]", "1/2 1/3"),  # one bet on two horses
        ("[[2, 0, 2], [2, 2, 0], [0, 2, 2]]", "1/4 1/4 1/4"),  # overlapping bets
        ("[[2, 0], [1, 4]]", "1/2 1/8"),  # a stake that is refunded
    ],
)
def test_hedge_returns_expected_stakes(returns, stakes):
    assert solve_model(make_race_model(returns)) == tuple(map(Fraction, stakes.split()))


def test_hedge_ignores_probabilities():
    assert solve_model("s = hedge(pick([[2, 0], [0, 4], [0, 0]], weights=[99, 1, 0]))") == (
        Fraction(1, 2),
        Fraction(1, 4),
    )


@pytest.mark.parametrize(
    ("returns", "cause"),
    [
        ("[[2, 0], [0, 4], [0, 0]]", "No hedge exists"),
        ("[[2, 0, 1], [0, 2, 1]]", "Several hedges"),
        ("[[1, 0], [2, 1]]", "negative stake"),
        ("[[2], [0, 4]]", "same number of bets"),
        ("[['2']]", "must be a number"),
        ("[2, 4]", "must be a list"),
    ],
)
def test_invalid_hedge_raises_error(returns, cause):
    error = get_error(make_race_model(returns))
    assert cause in error.message
    assert error.location.line == 11
