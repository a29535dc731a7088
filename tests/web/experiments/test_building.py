"""The build-time output of the experiment blocks, and their errors."""

import html
import json
import math
import re

import pytest
from markdown import markdown

from quizgen.core.errors import QuizgenError
from quizgen.web.extension import QuizgenExtension
from tests.web.experiments.samples import COIN, make_block

DIE = "x = die(6)\nmean = E(x)"
DECK = '[[rank, suit] for rank in span(1, 13) for suit in "SHDC"]'


def convert_markdown(text):
    return markdown(text, extensions=[QuizgenExtension(path="lesson.md")])


def build_simulation(**fences):
    page = convert_markdown(make_block("simulate", **fences))
    return json.loads(html.unescape(re.search('data-simulation="(.*?)"', page)[1])), page


def test_query_is_not_evaluated_where_condition_fails():
    data, _ = build_simulation(model="x = die(3) - 1\nmean = E(1 / x,\n  given=x > 0)  # é", options="show: x")
    assert [outcome[1] for outcome in data["outcomes"]] == [None, 0.5, 1]
    assert data["exact"] == 0.75


def test_simulation_supports_beta_variable():
    data, _ = build_simulation(model="theta = beta(1, 1)\nwins = sum(repeat(3, flip(theta)))\nmean = E(wins)")
    assert [outcome[:2] for outcome in data["outcomes"]] == [[0.25, wins] for wins in range(4)]


def list_tally_rows(page):
    rows = re.findall(r'data-chance="(.*?)">\s*<th scope="row">(.*?)<', page)
    return {label.replace("\xa0", " "): float(mass) for mass, label in rows}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "options", "expected_mean", "expected_rows"),
    [
        ("x = exponential(1/5)\nm = E(x)", "", 5, {"0 to 2.5": 1 - math.exp(-0.5), "over 35": math.exp(-7)}),
        ("x = normal(0, 1)\nm = E(x)", "", 0, {"0 to 0.5": 0.1915}),
        ("x = beta(2, 1)\nm = E(x)", "", 2 / 3, {"0.5 to 0.6": 0.11}),
        ("x = exponential(1)\nm = E(x - 2, given=x > 2)", "show: x", 1, {"0 to 0.5": 1 - math.exp(-0.5)}),
        ("n = poisson(3)\np = P(n == 0)", "show: n\ntally: n", math.exp(-3), {"0": math.exp(-3), "3": 0.2240}),
        ("n = trials_until(flip(1/6))\nm = E(n)", "", 6, {"1 to 4": 1 - (5 / 6) ** 4}),
        ("w = markov(0, state + 1 if flip(0.5) else 0, until=state == 2)\nm = E(w['steps'])", "", 6, {"2 to 4": 0.5}),
        ("t = repeat(2, uniform(0, 60))\np = P(abs(t[0] - t[1]) <= 15)", "show: t", 7 / 16, {"yes": 7 / 16}),
        ("p = P(poisson(2) > 0)", "", 1 - math.exp(-2), {"no": math.exp(-2)}),
    ],
)
def test_table_of_an_unbounded_model_has_the_exact_mean(model, options, expected_mean, expected_rows):
    data, page = build_simulation(model=model, options=options)
    accepted = [(mass, value) for mass, value, *_ in data["outcomes"] if value is not None]
    table_mean = sum(mass * value for mass, value in accepted) / sum(mass for mass, _ in accepted)
    assert [table_mean, data["exact"]] == pytest.approx([expected_mean] * 2, abs=1e-12)
    rows = list_tally_rows(page)
    assert len(rows) <= 16
    assert {label: rows.get(label) for label in expected_rows} == pytest.approx(expected_rows, rel=1e-3), rows


@pytest.mark.slow
def test_explore_shows_irrational_values_and_a_density():
    text = "It is <<tail>>: \\(<<steps(tail)>>\\)\n\n<<density_plot(normal(0, 1), shade=[cut, None])>>"
    fences = {"params": "cut = [1, 2]", "model": "tail = P(normal(0, 1) > cut)", "work": "tail = 1 - normal_cdf(cut)"}
    page = convert_markdown(make_block("explore", text, **fences))
    assert "It is ≈\xa00.159" in page
    assert "Area above 1 ≈\xa00.159" in page
    with pytest.raises(QuizgenError, match="two routes disagree"):
        convert_markdown(make_block("explore", text, **fences | {"work": "tail = round(1 - normal_cdf(cut), 15)"}))


def test_cards_and_coins_have_icons():
    data, _ = build_simulation(model=f"card = pick({DECK})\nace = P(card[0] == 1)", options="show: card\nlook: cards")
    assert ["card red", "Q♥", "Q of hearts"] in data["faces"]
    data, _ = build_simulation(model="t = repeat(2, flip(0.5))\nboth = P(all(t))", options="show: t\nlook: Coins")
    assert sorted(face[2] for face in data["faces"]) == ["heads", "tails"]


def test_many_values_are_tallied_in_ranges():
    _, page = build_simulation(model="x = die(100)\nmean = E(x)")
    assert re.findall('scope="row">(.*?)<', page) == ["1 to 9", *(f"{n}0 to {n}9" for n in range(1, 10)), "100"]


def test_experiment_labels_are_escaped():
    _, page = build_simulation(
        model='x = pick(["<i>", "b"])\np = P(x == "b")', options="tally: x\nlabel: <i>\nbutton: <i>"
    )
    page += convert_markdown(make_block("explore", "<<x>>", params='x = ["<i>", "b"]', options="x: <i>"))
    assert "<i>" not in page


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        (COIN.replace("bias: {", "bais: {"), 8, "Did you mean `bias`?"),
        (COIN.replace("start: 0.8", "strat: 0.8"), 8, "Did you mean `start`?"),
        (COIN.replace("start: 0.8", "start: 0.7"), 8, "`bias` cannot be 0.7"),
        (COIN.replace("percent", "percnt"), 8, "Did you mean `percent`?"),
        (COIN.replace("```options", "```option"), 7, "Did you mean `options`?"),
        (COIN.replace("fair_share / 2", "fair_share / 3"), 19, "The two routes disagree"),
        (COIN.replace("start: 0.8", "start: 0").replace("start: 1/2", "start: 0"), 1, "impossible where the controls"),
        (make_block("explore", "<<x>>"), 1, "needs a `params` fence"),
        (make_block("explore", params="x = [1, 2]"), 1, "needs some text"),
        (make_block("explore", "<<y>>", params="x = [1, 2]"), 6, "`y`"),
        (make_block("explore", "<<x>>", params="x = range(50)\ny = range(50)"), 3, "limit of 2,000 states"),
        (make_block("explore", "<<x>>", params="x = range(999)\ny = range(999)\nrequire(x == y)"), 3, "combinations"),
        (make_block("simulate", model=DIE, options="bnad: yes"), 7, "Did you mean `band`?"),
        (make_block("simulate", model=DIE, options="band: perhaps"), 7, "`band` cannot be `perhaps`"),
        (make_block("simulate", model=DIE, options="show: [xx]"), 7, "Did you mean `x`?"),
        (make_block("simulate", "band: yes", model=DIE), 7, "Put it in an ```options fence"),
        (make_block("simulate", model=DIE, params="n = [1]"), 6, "takes no `params`"),
        (make_block("simulate", model="x = die(6)"), 3, "needs a line of the form"),
        (make_block("simulate", model="x = repeat(4, normal(0, 1))\nm = E(x[0])", options="show: x"), 4, "3 contin"),
        (make_block("simulate", model="x = repeat(5, die(6))\nm = E(sum(x))", options="show: x"), 4, "3,000 different"),
        (make_block("thompson", options="chances: [0.5, 1.5]"), 3, "between 0 and 1"),
        (make_block("thompson", options="chances: [0.5]"), 3, "2 to 5 buttons"),
        (make_block("thompson", options="drfit: yes"), 3, "Did you mean `drift`?"),
    ],
    ids=lambda value: "block" if "\n" in str(value) else None,
)
def test_invalid_source_reports_its_line(text, line, message):
    with pytest.raises(QuizgenError) as raised:
        convert_markdown(text)
    assert message in raised.value.message
    assert str(raised.value.location) == f"lesson.md:{line}"
