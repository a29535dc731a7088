"""List optimizations do not apply where the order of the items affects the value."""

from fractions import Fraction

import pytest

from tests.solver.helpers import get_error, solve_model

DICTS = "[[{1: 0, 2: 0}], [{2: 0, 1: 0}]]"


@pytest.mark.parametrize(
    ("items", "event", "expected"),
    [
        ("draw('ABC', 3)", "sum(t, start='') == 'ABC'", "1/6"),
        ("draw('ABC', 3)", "sum(t, start=empty) == 'ABC'", "1/6"),
        ("repeat(2, pick('AB'))", "sum(t, start='') == 'BA'", "1/4"),
        ("draw([[1], [2], [3]], 3)", "sum(t, start=[]) == [1, 2, 3]", "1/6"),
        ("draw([1, 2, 3], 3)", "sum(([x, max(t)] for x in t), start=[])[0] == 1", "1/3"),
        ("draw([1, 1, 2], 3)", "sum([[count(t, x)] for x in t], start=[]) == [2, 2, 1]", "1/3"),
        ("repeat(1, die(2))", "sum([[count(t, x)] for x in [1, 2]], start=[]) == [1, 0]", "1/2"),
        ("draw(['a', -1, -1], 3)", "prod(t) == 'a'", "1/3"),
        ("draw([1, 2, 3], 3)", "prod('a' if x == min(t) else -1 for x in t) == 'a'", "1/3"),
        (f"draw({DICTS}, 2)", "[key for key in max(t)[0]] == [1, 2]", "1/2"),
        (f"draw({DICTS}, 2)", "[key for key in sorted(t)[0][0]] == [1, 2]", "1/2"),
        ("draw([0, 1], 2)", f"[key for key in min({DICTS}[x * max(t)] for x in t)[0]] == [1, 2]", "1/2"),
        ("pick([{-1: 0, -2: 0}, {-2: 0, -1: 0}])", "[key for key in t][0] == -1", "1/2"),
        ("draw([True, 1], 2)", "[pair[0] for pair in {(max(t), 0), (2, 0)}][0] == 1", "1"),
    ],
)
def test_order_dependent_forms_give_the_exact_probability(items, event, expected):
    assert solve_model(f"t = {items}\np = P({event})", empty="") == Fraction(expected)


@pytest.mark.parametrize(
    ("items", "event"),
    [
        ("draw([0, 1], 2)", "any(1 / (max(t) - x) > 0 for x in t)"),
        ("draw([0, 0, 1], 3)", "all(1 / (count(t, x) - 1) < 0 for x in t)"),
    ],
)
def test_short_circuit_does_not_hide_an_error_in_another_order(items, event):
    assert "zero" in get_error(f"t = {items}\np = P({event})").message


def test_numeric_start_still_uses_a_summary():
    assert solve_model("t = repeat(30, die(6))\nmean = E(sum(t, start=bonus))", bonus=5) == 110
