"""Exam-sized discrete models, written plainly, against formulas and recurrences."""

import random
from fractions import Fraction
from itertools import product
from math import comb, factorial, prod

import pytest

from quizgen.core.real import Real
from quizgen.solver.discrete import dispatch, networks
from tests.solver.helpers import assert_matches, get_error, solve_model

DECK = 'deck = [(rank, suit) for rank in span(2, 14) for suit in "CDHS"]\n'
DEALS = [
    "deal = draw(deck, 52)\nhands = [deal[13 * i : 13 * (i + 1)] for i in range(4)]",
    "deal = draw(deck, 52)\nhands = [deal[i::4] for i in range(4)]",
    """north = draw(deck, 13)
east = draw([card for card in deck if card not in north], 13)
rest = [card for card in deck if card not in north + east]
south = draw(rest, 13)
west = [card for card in rest if card not in south]
hands = [north, east, south, west]""",
    """north = draw(deck, 13)
east = draw(set(deck) - set(north), 13)
south = draw(set(deck) - set(north) - set(east), 13)
hands = [north, east, south, set(deck) - set(north + east + south)]""",
]


def count_without_run(length, run):
    """Return the number of binary sequences with no `run` ones in a row."""
    counts = [2**n for n in range(run)]
    while len(counts) <= length:
        counts.append(sum(counts[-run:]))
    return counts[length]


def assert_close(value, expected):
    assert isinstance(value, Real)
    assert abs(value.midpoint - expected) + value.error_bound < expected / 10**22


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("E(sum(rolls))", "63000"),
        ("Var(count(rolls, 6))", "2500"),
        ("SD(sum(roll == 6 for roll in rolls))", "50"),
        ("Var(sum(rolls) / len(rolls))", "7/43200"),
        ("Corr(count(rolls, 1), count(rolls, 6))", "-1/5"),
        ("quantile(sum(rolls), 0.4999)", "63000"),
        ("quantile(sum(repeat(1001, pick([0.5, 1, 1.5]))), 1/2)", "1001"),
        ("Var(sum(repeat(12000, flip(1/4))))", "2250"),
        ("P(sum(repeat(2000, flip(1/1000))) == 0)", "0.1351999253974996791500024"),
        ("count_outcomes(sum(repeat(18000, pick([0, 1, 5]))))", str(5 * 18000 + 1 - 6)),
    ],
)
def test_18000_rolls_give_expected_value(query, expected):
    assert_matches(solve_model(f"rolls = repeat(18000, die(6))\nanswer = {query}"), expected)


def test_18000_rolls_match_binomial_sums():
    text = "rolls = repeat(18000, die(6))\nanswer = [P(2990 <= count(rolls, 6) <= 3010), P(max(rolls) < 6)]"
    central, no_six = solve_model(text)
    assert_close(central, Fraction(sum(comb(18000, k) * 5 ** (18000 - k) for k in range(2990, 3011)), 6**18000))
    assert_close(no_six, Fraction(5, 6) ** 18000)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "total"), [(1500, 5300), (10_100, 35_500)])
def test_long_sum_matches_inclusion_exclusion(n, total):
    ways, choices, arrangements = 0, 1, comb(total, n)
    for k in range((total - n) // 6 + 1):
        ways += (-1) ** k * choices * arrangements
        top = total - 6 * k
        choices = choices * (n - k) // (k + 1)
        arrangements = arrangements * prod(range(top - n - 5, top - n + 1)) // prod(range(top - 5, top + 1))
    value = solve_model(f"answer = P(sum(repeat({n}, die(6))) <= {total})")
    if n == 1500:
        assert value == Fraction(ways, 6**n)
    else:
        assert_close(value, Fraction(ways, 6**n))


def test_unprovable_tail_of_a_long_sum_raises_error():
    assert "cannot be proven" in get_error("answer = P(sum(repeat(18000, die(6))) > 100_000)").message


@pytest.mark.parametrize("deal", DEALS)
@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ("all(count([rank for rank, suit in hand], 14) == 1 for hand in hands)", Fraction(13**4, comb(52, 4))),
        ("any(sum(card[0] == 14 for card in hand) == 4 for hand in hands)", Fraction(4 * comb(13, 4), comb(52, 4))),
        (
            "sorted(sum(suit == 'S' for rank, suit in hand) for hand in hands) == [3, 3, 3, 4]",
            Fraction(4 * comb(13, 3) ** 3 * comb(13, 4), comb(52, 13)),
        ),
    ],
)
def test_four_bridge_hands(deal, event, expected):
    assert solve_model(f"{DECK}{deal}\nanswer = P({event})") == expected


@pytest.mark.parametrize(
    ("event", "ticket_count"),
    [
        ("sum(x in a for x in b) == 3", comb(6, 3) * comb(43, 3)),
        ("len([x for x in a if x in b]) == 2", comb(6, 2) * comb(43, 4)),
        ("len(set(a) - set(b)) == 1", 6 * 43),
        ("len(set(a + b)) == 12", comb(43, 6)),
        ("set(a) == set(b)", 1),
        ("sorted(a) == sorted(b)", 1),
    ],
)
def test_two_random_lottery_tickets(event, ticket_count):
    text = f"a = draw(span(1, 49), 6)\nb = draw(span(1, 49), 6)\nanswer = P({event})"
    assert solve_model(text) == Fraction(ticket_count, comb(49, 6))


@pytest.mark.parametrize(
    "event",
    [
        "any(all(toss == 'H' for toss in t[i : i + 5]) for i in range(26))",
        "any(t[i : i + 5] == ['H'] * 5 for i in range(len(t) - 4))",
        "any(count(t[i : i + 5], 'H') == 5 for i in range(26))",
        "any(all(t[i + j] == 'H' for j in range(5)) for i in range(26))",
        "'HHHHH' in sum(t, start='')",
        "max(n for n in span(0, 30) for i in span(0, 30 - n) if all(x == 'H' for x in t[i : i + n])) >= 5",
    ],
)
def test_run_in_30_tosses(event):
    assert solve_model(f"t = repeat(30, pick('HT'))\nanswer = P({event})") == 1 - Fraction(
        count_without_run(30, 5), 2**30
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t = repeat(30, flip(1/2))\nx = E(1 + sum(a != b for a, b in zip(t, t[1:])))", Fraction(31, 2)),
        (
            "t = repeat(30, flip(1/2))\nx = P(any(len(set(t[i : i + 5])) == 1 for i in range(26)))",
            1 - Fraction(count_without_run(29, 4), 2**29),
        ),
        (
            "fair = flip(1/2)\nt = repeat(30, flip(1/2 if fair else 1))\n"
            "x = P(fair, given=any(all(t[i : i + 5]) for i in range(26)))",
            1 - 1 / (2 - Fraction(count_without_run(30, 5), 2**30)),
        ),
        (
            "t = repeat(50, pick('HT'))\nx = P(any(t[i : i + 8] in [['H'] * 8, ['T'] * 8] for i in range(43)))",
            1 - Fraction(count_without_run(49, 7), 2**49),
        ),
        ("hats = draw(range(30), 30)\nx = E(sum(hats[i] == i for i in range(30)))", 1),
        ("days = repeat(23, die(365))\nx = P(days[0] in days[1:])", 1 - Fraction(364, 365) ** 22),
        ("h = draw(range(52), 5)\nx = P(all(c // 13 == h[0] // 13 for c in h))", Fraction(33, 16660)),
        (
            "hats = draw(range(12), 12)\nx = P(all(hats[i] != i for i in range(12)))",
            sum(Fraction((-1) ** k, factorial(k)) for k in range(13)),
        ),
    ],
)
def test_list_read_by_index(text, expected):
    assert solve_model(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x = count_outcomes(draw('BANANA', 6))", 60),
        ("x = count_outcomes(draw('MISSISSIPPIRIVER', 16))", factorial(16) // (120 * 24 * 2 * 2)),
        ("x = count_outcomes(draw('BANANA', 3))", 19),
        ("g = draw(span(1, 12), 4)\nx = count_outcomes(set(g), given=sum(p <= 5 for p in g) == 2)", 210),
        ("g = draw(span(1, 12), 4)\nx = count_outcomes(set(g), given=g[0] == 1)", comb(11, 3)),
        (f"{DECK}h = draw(deck, 5)\nx = count_outcomes(set(h), given=len(set(s for r, s in h)) == 1)", 5148),
        (f"{DECK}h = set(draw(deck, 13))\nx = count_outcomes(h)", comb(52, 13)),
        ("a = repeat(3, die(26))\nb = repeat(4, die(10))\nx = count_outcomes(a + b, given=1 in a)", 1951 * 10**4),
        ("x = count_outcomes(sorted(repeat(5, die(6))))", comb(10, 5)),
        ("t = repeat(3, pick([1, 2, 2]))\nx = count_outcomes(t, given=sum(t) == 4)", 3),
    ],
)
def test_count_outcomes_matches_formula(text, expected):
    assert solve_model(text) == expected


def make_network(generator, size):
    """Return the lines of a random Boolean network, and each node's parents and table of tenths."""
    nodes = []
    for index in range(size):
        parents = generator.sample(range(index), min(index, generator.randint(0, 3)))
        nodes.append((parents, {row: generator.randint(1, 9) for row in product([False, True], repeat=len(parents))}))
    lines = [f"x{i} = flip({table}[[{', '.join(f'x{p}' for p in ps)}]] / 10)" for i, (ps, table) in enumerate(nodes)]
    return "\n".join(lines), nodes


@pytest.mark.parametrize("seed", range(12))
def test_variable_elimination_matches_joint_table(seed, monkeypatch):
    monkeypatch.setattr(networks, "_MIN_LIVE_NAMES", 0)
    monkeypatch.setattr(dispatch, "_try_method", lambda method, fallback: method())
    text, nodes = make_network(random.Random(seed), 9)
    value, condition = "sum([x0, x1, x2, x5]) * (x3 or x4 or x6 or x0)", "x8 and not x7 and (x1 != x6 or x2 or x3)"
    total = mass = 0
    for world in product([False, True], repeat=9):
        tenths = [table[tuple(world[parent] for parent in parents)] for parents, table in nodes]
        weight = prod(tenth if is_true else 10 - tenth for tenth, is_true in zip(tenths, world, strict=True))
        names = {f"x{index}": is_true for index, is_true in enumerate(world)}
        mass += weight * eval(condition, names)
        total += weight * eval(condition, names) * eval(value, names)
    assert solve_model(f"{text}\nanswer = E({value}, given={condition})") == Fraction(total, mass)


def test_30_node_network_with_29_observations():
    lines = ["cause = flip(1/10)", *(f"s{i} = flip(0.6 if cause else 0.5)" for i in range(29))]
    evidence = " and ".join(f"s{i}" for i in range(29))
    odds = Fraction(6, 5) ** 29 / 9
    assert solve_model("\n".join([*lines, f"answer = P(cause, given={evidence})"])) == odds / (1 + odds)


def test_model_beyond_every_method_names_the_limit():
    error = get_error("t = repeat(40, die(9))\nanswer = distribution(t)")
    assert "too many possible worlds" in error.message
    assert '"Large models"' in error.message


@pytest.mark.parametrize(("line", "error_line"), [("bad = flip(2 * x8)", 19), ("good = flip(1 / (x8 == same))", None)])
def test_network_reports_only_errors_of_possible_worlds(line, error_line):
    text, _ = make_network(random.Random(0), 9)
    if error_line:
        assert get_error(f"{text}\n{line}\nanswer = P(x1)").location.line == error_line
    else:
        assert solve_model(f"{text}\nsame = x8\n{line}\nanswer = P(good)") == 1
