import json
import random
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from quizgen.answers.base import Alternative, Mistake
from quizgen.answers.formula import grade_formula, serialize_formula_part
from quizgen.answers.formula_part import FormulaPart
from quizgen.answers.key import FormulaKey, convert_to_key
from quizgen.core import real
from quizgen.core.catalogues import Language, use_language
from quizgen.core.rational import Fraction
from quizgen.problems.family_loader import find_family
from quizgen.problems.variant_sampler import VariantSampler
from tests.answers.answer_cases import generate_expression


def make_part(variables, points, key, mistakes=(), alternatives=()):
    points = tuple(tuple(map(Fraction, point)) for point in points)

    def make_key(function):
        return FormulaKey(tuple(convert_to_key(function(*point)) for point in points), "", "")

    return FormulaPart(
        "answer",
        make_key(key),
        "formula",
        mistakes=tuple(Mistake(index, make_key(function), tuple) for index, function in enumerate(mistakes)),
        alternatives=tuple(Alternative(make_key(function), tuple) for function in alternatives),
        variables=variables,
        points=points,
    )


TIMES = [[Fraction(1, 2)], [1], [3], [7], [12]]
PAIRS = [[2, 3], [3, 5], [4, 11], [5, 7], [6, 20]]
TAIL = make_part(("t",), TIMES, lambda t: real.exp(-t / 3), [lambda t: t / 3, lambda t: 1 - real.exp(-t / 3)])
VARIANCE = make_part(("n", "p"), PAIRS, lambda n, p: n * p * (1 - p), alternatives=[lambda n, p: n * p])
SHARE = make_part(("n", "N"), PAIRS, lambda n, total: n / total)
PAIR_COUNT = make_part(("c", "lam"), PAIRS, lambda c, rate: c * (c - 1) / 2 * rate)
CASES = [
    (part, response, verdict)
    for part, verdict, responses in [
        (TAIL, "right", ["exp(-t/3)", "e^(-t/3)", "1/e^(t/3)", "P(X > t) = E^(-T/3)", "(e^-t)^(1/3)", "e^{-1/3 t}"]),
        (TAIL, "mistake", ["1 - exp(-t/3)"]),
        (TAIL, "rough", ["exp(-0.333t)", "exp(-0,333 t)"]),
        (TAIL, "wrong", ["exp(-t/4)", "e^-t/3", "0.717", "exp(-t/3) + (t-1)(t-3)(t-7)(2t-1)", "exp(-0.3t)"]),
        (TAIL, "unreadable", ["", "exp(-x/3)", "exp(-t/3", "t +", "1/(t-1)", "t^9^9^9", "t.__class__", "t2"]),
        (VARIANCE, "right", ["np(1-p)", "n p - n p²", "(1-p)pn", "np"]),
        (VARIANCE, "unreadable", ["npq"]),
        (SHARE, "right", ["n/N"]),
        (SHARE, "wrong", ["N/n"]),
        (PAIR_COUNT, "right", ["C(c, 2)*lam", "λc(c-1)/2", "(c choose 2) λ"]),
        (PAIR_COUNT, "unreadable", ["λ(c-1)/2c^-1"]),
    ]
    for response in responses
]


@pytest.mark.parametrize(("part", "response", "expected"), CASES, ids=lambda value: value if type(value) is str else "")
def test_listed_formulas_get_their_verdicts(part, response, expected):
    assert grade_formula(part, response).name == expected


@pytest.mark.parametrize("code", ["en", "de"])
@pytest.mark.slow
def test_key_of_a_family_is_right_as_typed(code):
    checker = find_family("wait-for-heads", [Path(__file__).parents[1] / "data" / "part-families"]).get_checker()
    with use_language(Language(code)):
        problems = islice(VariantSampler(checker, "any").iterate_distinct(""), 5)
        parts = [part for problem in problems for part in problem.parts if isinstance(part, FormulaPart)]
        assert {part.grade_response(part.format_answer()).name for part in parts} == {"right"}


def test_mistake_carries_its_hint():
    assert grade_formula(TAIL, "1 - e^(-t/3)").mistake is TAIL.mistakes[1]


@pytest.mark.parametrize(
    ("response", "expected_message"),
    [
        ("exp(-x/3)", "“x” is not known here. Write a formula in t."),
        ("3x", "“x” is not known here. Write a formula in t."),
        ("ln(t - 1)", "That formula has no value when t = 1/2."),
        ("t * * 2 #", "That cannot be read from “* 2 #” onwards."),
    ],
)
def test_unreadable_formula_gets_a_specific_message(response, expected_message):
    assert grade_formula(TAIL, response).message == expected_message


@pytest.mark.slow
def test_python_and_the_browser_agree_on_formulas(build_site, visit):
    generator = random.Random(4)
    rows = [(part, response) for part, response, _ in CASES]
    rows += [(TAIL, generate_expression(generator, 3, ["t", "2t", "t", "x"])) for _ in range(300)]
    page = visit(build_site({"docs/index.md": "# Home\n\n/// practice | dice-conditional\n///\n"}))
    actual = page.evaluate(
        """async (rows) => {
          const { gradeFormula } = quizgen.importModule("expression-formula.js");
          const verdicts = JSON.parse(rows).map(([part, response]) => gradeFormula(part, response));
          return verdicts.map(({ name, message, mistake }) => [name, message, mistake ?? null]);
        }""",
        json.dumps([(serialize_formula_part(part), response) for part, response in rows]),
    )
    verdicts = [grade_formula(part, response) for part, response in rows]
    assert actual == [[name, message, mistake and mistake.number] for name, _, message, mistake in verdicts]
    assert Counter(name for name, *_ in actual)["wrong"] > 100
