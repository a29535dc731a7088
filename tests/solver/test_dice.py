"""Dice, against icepool."""

import icepool
import pytest

from tests.solver.helpers import solve_model


def tabulate_die(die):
    return tuple((outcome, die.probability(outcome)) for outcome in die.outcomes() if die.quantity(outcome))


@pytest.mark.parametrize("sides", [2, 4, 6, 10])
@pytest.mark.parametrize("n", [2, 3, 5])
@pytest.mark.parametrize(
    ("value", "peer"),
    [
        ("sum(rolls)", lambda n, die: n @ die),
        ("max(rolls)", lambda n, die: die.highest(n)),
        ("sum(sorted(rolls)[1:])", lambda n, die: die.highest(n, n - 1)),
        ("count(rolls, 2)", lambda n, die: n @ (die == 2)),
        ("len(set(rolls))", lambda n, die: die.pool(n).unique().size()),
        ("max(count(rolls, face) for face in rolls)", lambda n, die: die.pool(n).largest_count()),
        ("rolls[0] - sum(rolls[1:])", lambda n, die: die - (n - 1) @ die),
        ("sum(repeat(rolls[0], die(3)))", lambda n, die: die @ icepool.d(3)),
    ],
)
def test_pool_statistic_matches_icepool(value, peer, n, sides):
    model_text = f"rolls = repeat(n, die(sides))\nanswer = distribution({value})"
    assert solve_model(model_text, n=n, sides=sides) == tabulate_die(peer(n, icepool.d(sides)))


@pytest.mark.parametrize("limit", [3, 7, 12])
def test_conditional_die_matches_icepool(limit):
    peer = icepool.map(lambda a, b: a if a + b <= limit else icepool.Reroll, icepool.d(6), icepool.d(8))
    assert solve_model(
        "a = die(6)\nb = die(8)\nd = distribution(a, given=a + b <= limit)", limit=limit
    ) == tabulate_die(peer)


def test_card_sum_matches_icepool():
    peer = icepool.Deck(range(1, 14), times=4).deal(7).sum()
    assert solve_model("d = distribution(sum(draw(span(1, 13) * 4, 7)))") == tabulate_die(peer)
