"""`markov` and `stationary`, against closed forms and against iterating the transition matrix."""

import random
from fractions import Fraction

import pytest

from quizgen.core.errors import SourceText
from quizgen.problems.model_description import describe_model
from quizgen.solver.model import Model
from tests.solver.helpers import assert_matches, get_error, solve_model

CHAINS = """
ruin = markov(3, state + (1 if flip(0.4) else -1), until=state in [0, 6])
run = markov(0, state + 1 if flip(1/2) else 0, until=state == 2)
six = markov(0, die(6), until=state == 6)
coin = markov(False, flip(1/2), until=state)
"""
WEATHER = '"wet" if flip(0.2 if state == "dry" else 0.6) else "dry"'


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('P(ruin["state"] == 6)', "8/35"),
        ('E(run["steps"])', "6"),
        ('Var(run["steps"])', "22"),
        ('SD(six["steps"])', "5.477225575051661134569698"),
        ('P(run["steps"] > 4)', "1/2"),
        ('P(2 < six["steps"] <= 4)', "275/1296"),
        ('P(six["steps"] % 2 == 1)', "6/11"),
        ('E(six["steps"], given=six["steps"] > 10)', "16"),
        ('E(min(coin["steps"], 3))', "7/4"),
        ('E(max(coin["steps"], 3))', "13/4"),
        ('Cov(six["steps"], six["steps"] + coin["steps"])', "30"),
        ('E(six["steps"] * coin["steps"] ** 2)', "36"),
        ('Var(sum(repeat(six["steps"], flip(1/2))))', "9"),
        ('Var(sum(repeat(100, markov(0, die(6), until=state == 6)["steps"])))', "3000"),
        ('independent(ruin["state"], ruin["steps"] > 5)', "1"),
        ('P(six["steps"] < coin["steps"])', "0.1428571428571428571428571"),
        ('P(six["steps"] + coin["steps"] == 3)', "0.1111111111111111111111111"),
        ('quantile(six["steps"], 1/2)', "4"),
        ('quantile(six["steps"], 1/6)', "1"),
        ('E(markov(0, state + (1 if die(6) > state else 0), until=state == 6)["steps"])', "147/10"),
        ('entropy(markov(0, state + die(2), until=state >= 2)["steps"])', "1"),
        ('P(markov(0, state + die(2), until=state >= 2)["steps"] < die(3))', "1/2"),
        ('E(markov(die(2), state - 1, until=state == 1)["steps"])', "1/2"),
        ('E(markov(0, 0, until=flip(1/4))["steps"])', "3"),
        ('E(markov(0, state + die(6), until=state >= 3000)["state"] >= 3000)', "1"),
        (f'P(markov("dry", {WEATHER}, steps=3)["state"] == "wet")', "39/125"),
        (f'P(markov("dry", {WEATHER}, steps=20_000)["state"] == "wet")', "0.3333333333333333333333333"),
        ('Var(markov(0, state + pick([-1, 1]), steps=30)["state"])', "30"),
        ('P(markov(0, state + flip(beta(1, 1)), steps=2)["state"] == 1)', "1/2"),
        (f'P(stationary("dry", {WEATHER}) == "wet")', "1/3"),
        ("P(stationary(0, (state + 1) % 3) == 1)", "1/3"),
        ("E(stationary(0, pick([1, 2, 2]) if state == 0 else state if state == 1 else 5 - state))", "2"),
    ],
)
def test_chain_query_returns_expected_value(query, expected):
    assert_matches(solve_model(f"{CHAINS}answer = {query}"), expected)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("x = markov(0, pick([1, 2]) if state == 0 else state, until=state == 1)", "may never stop"),
        ("x = markov(0, state + pick([-1, 1]), until=state == 1)", "states must be finite"),
        ("x = stationary(0, state + 1)", "states must be finite"),
        ("x = stationary(0, (state + die(2)) % 1500)", "limit is 1,000"),
        ("x = markov(0, state)", "either `until=condition` or `steps=n`"),
        ("x = markov(0, state, until=True, steps=1)", "not both"),
        ("x = markov(0, state, steps=-1)", "at least 0"),
        ("x = markov(5, state, until=state)", "`until` needs a condition"),
        ("x = markov(state, 1, steps=1)", "Unknown name `state`"),
        ("x = markov(0, flip(1 / pi), until=state == 1)", "rational transition probabilities"),
        ("x = markov(1, 1 / (state - 1), steps=1)", "divides by zero"),
        ('x = distribution(wait["steps"])', "no upper limit"),
        ('x = E(2 ** wait["steps"])', "no upper limit"),
        ('x = E(([1] * wait["steps"] + [0, 0])[2])', "only with numbers"),
        ('x = quantile(wait["steps"], 1)', "must be below 1"),
        ('x = P(markov(0, die(2), until=state == 1)["steps"] > 10**9)', "limit of 100,000"),
    ],
)
def test_invalid_chain_raises_located_error(line, message):
    error = get_error(f"wait = markov(False, flip(1/2), until=state)\n{line}")
    assert message in error.message
    assert error.location.line == 11


def iterate_matrix(matrix, vector):
    return [sum(mass * row[j] / sum(row) for mass, row in zip(vector, matrix, strict=True)) for j in range(len(matrix))]


@pytest.mark.parametrize("seed", range(25))
def test_random_chain_matches_matrix_iteration(seed):
    generator = random.Random(seed)
    size = generator.randint(3, 6)
    matrix = [[generator.choice([0, 0, 1, 3]) for _ in range(size)] for _ in range(size)]
    for index, row in enumerate(matrix):
        row[min(index + 1, size - 1)] += 1
    threshold, modulus = generator.randint(0, 6), generator.randint(1, 3)
    step = f"pick(range({size}), weights={matrix}[state])"
    event = f"n > {threshold} and n % {modulus} == 0"
    text = f"""
walk = markov(0, {step}, until=state >= {size - 2})
n = walk["steps"]
long_run = stationary(0, {step})
answer = [E((n + walk["state"]) ** 2 * ({event})), P(n * n % 7 < 2 * walk["state"] - 1), E(long_run)]
"""
    moment = probability = 0
    vector = lazy_vector = [1.0] + [0.0] * (size - 1)
    for n in range(3000):
        for state in (size - 2, size - 1):
            moment += vector[state] * (n + state) ** 2 * (n > threshold and n % modulus == 0)
            probability += vector[state] * (n * n % 7 < 2 * state - 1)
        vector = iterate_matrix(matrix, [*vector[:-2], 0, 0])
        # Staying put half of the time removes periodicity, and keeps the long-run distribution.
        lazy_vector = [(a + b) / 2 for a, b in zip(lazy_vector, iterate_matrix(matrix, lazy_vector), strict=True)]
    expected = [moment, probability, sum(state * mass for state, mass in enumerate(lazy_vector))]
    assert list(map(float, solve_model(text))) == pytest.approx(expected, rel=1e-9)


def test_large_ruin_is_exact():
    text = 'answer = P(markov(100, state + (1 if flip(0.4) else -1), until=state in [0, 200])["state"] == 200)'
    assert solve_model(text) == 1 / (1 + Fraction(3, 2) ** 100)


def test_chains_and_new_queries_are_described_in_english():
    text = "a = markov(0, state + die(2), until=state > n)\nb = markov(0, 1 - state, steps=n)\nc = stationary(0, 1)\n"
    model = Model(SourceText(text + "d = quantile(c, 0.5, given=c > 0)", "model.txt"), ["n"])
    chain = 'is the final "state" and the "steps" of a chain that starts at 0 and moves'
    assert describe_model(model, {"n": 3}) == [
        f"`a` {chain} from `state` to (`state` + (a roll of a fair 2-sided die)), until `state` is more than 3.",
        f"`b` {chain} 3 times from `state` to (1 − `state`).",
        "`c` is the long-run state of a chain that starts at 0 and moves from `state` to 1.",
        "`d` is the least value of `c` whose cumulative probability reaches 0.5, given that `c` is more than 0.",
    ]
