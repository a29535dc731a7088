"""Textbook models, against the textbook's formulas."""

import tomllib
from fractions import Fraction
from itertools import groupby, product
from math import comb, perm
from pathlib import Path

import pytest

from tests.solver.helpers import solve_model

MODELS = tomllib.loads(Path(__file__).with_name("models.toml").read_text(encoding="utf-8"))
CARDS = """
deck = [(rank, suit) for rank in span(2, 14) for suit in "CDHS"]
hand = draw(deck, 5)
ranks = [rank for rank, suit in hand]
suits = [card[1] for card in hand]
shape = sorted([count(ranks, rank) for rank in set(ranks)])
"""


@pytest.mark.parametrize("name", MODELS)
def test_model_matches_published_answer(name):
    assert solve_model(MODELS[name]["model"]) == Fraction(MODELS[name]["answer"])


def test_monty_hall_with_every_choice_random():
    model_text = """
car = die(3)
first = die(3)
opened = pick([door for door in [1, 2, 3] if door not in [car, first]])
second = pick([door for door in [1, 2, 3] if door not in [first, opened]])
answer = [P(first == car), P(second == car)]
"""
    assert solve_model(model_text) == (Fraction(1, 3), Fraction(2, 3))


@pytest.mark.parametrize("days", ["repeat(23, die(365))", "[pick(range(365)) for person in range(23)]"])
@pytest.mark.parametrize(
    "shared",
    [
        "len(set(days)) < 23",
        "len(set(days)) < len(days)",
        "any(count(days, day) > 1 for day in days)",
        "any(days[i] == days[j] for i in range(23) for j in range(i))",
        "not all(days[i] != days[j] for i in range(23) for j in range(i + 1, 23))",
    ],
)
def test_birthday_problem_matches_formula(days, shared):
    assert solve_model(f"days = {days}\nanswer = P({shared})") == 1 - Fraction(perm(365, 23), 365**23)


def test_membership_matches_formula():
    assert (
        solve_model("others = repeat(22, die(365))\nmine = die(365)\np = P(mine in others)")
        == 1 - Fraction(364, 365) ** 22
    )


@pytest.mark.parametrize(
    ("event", "hands"),
    [
        ("shape == [2, 3]", 3_744),
        ("shape == [1, 2, 2]", 123_552),
        ("len(set(suits)) == 1", 5_148),
        ("len({suit for rank, suit in hand}) == 1", 5_148),
        ("len(set(suits)) == 1 and max(ranks) - min(ranks) == 4", 36),
        ("(14, 'S') in hand", comb(51, 4)),
        ("hand[0][0] == hand[4][0]", comb(52, 5) * 3 // 51),
    ],
)
def test_poker_hand_counts(event, hands):
    assert solve_model(f"{CARDS}answer = P({event})") == Fraction(hands, comb(52, 5))


@pytest.mark.parametrize(
    ("event", "tickets"),
    [
        ("sum(ball in ticket for ball in balls) == 3", comb(6, 3) * comb(43, 3)),
        ("sum(number in balls for number in ticket) == 4", comb(6, 4) * comb(43, 2)),
        ("len(set(ticket) - set(balls)) == 1", 6 * 43),
        ("sorted(balls) == ticket", 1),
        ("set(balls) == set(ticket)", 1),
        ("max(balls) == 40", comb(39, 5)),
    ],
)
def test_lottery_ticket_counts(event, tickets):
    model_text = f"ticket = [3, 11, 19, 27, 35, 43]\nballs = draw(span(1, 49), 6)\nanswer = P({event})"
    assert solve_model(model_text) == Fraction(tickets, comb(49, 6))


@pytest.mark.parametrize(
    "model_text",
    [
        "sample = draw(['bad'] * 5 + ['good'] * 95, 10)\nanswer = P('bad' not in sample)",
        "sample = draw(span(1, 100), 10)\nanswer = P(all(serial > 5 for serial in sample))",
    ],
)
def test_sample_without_defects_matches_formula(model_text):
    assert solve_model(model_text) == Fraction(comb(95, 10), comb(100, 10))


def test_slice_count_given_total_is_hypergeometric():
    model_text = "tosses = repeat(30, pick('HT'))\np = P(count(tosses[:10], 'H') == 5, given=count(tosses, 'H') == 20)"
    assert solve_model(model_text) == Fraction(comb(10, 5) * comb(20, 15), comb(30, 20))


@pytest.mark.slow
def test_longest_run_matches_enumeration():
    model_text = """
tosses = repeat(12, flip(1/2))
longest = max(n for n in span(0, 12) for start in span(0, 12 - n) if all(tosses[start : start + n]))
answer = E(longest)
"""
    runs = (max(sum(run) for _, run in groupby(tosses)) for tosses in product([0, 1], repeat=12))
    assert solve_model(model_text) == Fraction(sum(runs), 2**12)


def test_mean_of_twenty_draws():
    assert solve_model("xs = repeat(20, die(6))\nv = Var(sum(xs) / len(xs))") == Fraction(35, 12) / 20
    assert solve_model("xs = draw(span(1, 100), 20)\nv = Var(sum(xs) / 20)") == Fraction(100**2 - 1, 12) / 20 * 80 / 99


def test_naive_bayes_over_words():
    model_text = """
spam = flip(2/5)
rates = {True: [5, 3, 2], False: [1, 3, 6]}
words = repeat(4, pick(["win", "now", "lunch"], weights=rates[spam]))
answer = P(spam, given=words == ["win", "win", "now", "lunch"])
"""
    spam, ham = 2 * 5 * 5 * 3 * 2, 3 * 1 * 1 * 3 * 6
    assert solve_model(model_text) == Fraction(spam, spam + ham)
