import json
import random
import re
from itertools import islice

import pytest

from quizgen.answers.expression_evaluator import ExpressionError, evaluate_expression
from quizgen.answers.key import convert_to_key
from quizgen.answers.numeric import Part, format_decimal
from quizgen.core.errors import SourceText
from quizgen.core.rational import Fraction
from quizgen.problems.family_loader import collect_family_paths, find_family
from quizgen.problems.follow_through import compute_line, find_follow_through, serialize_dependencies
from quizgen.problems.variant_sampler import VariantSampler
from quizgen.problems.work_block import WorkBlock
from quizgen.web.practice.marking_data import serialize_part

CHAIN = "miss = (5/6)**n\nhit = 1 - miss\nscale = 100 * hit\ncount = scale * 3\nother = 1/n\n"
NAMES = ["miss", "hit", "count", "other"]


def make_work(text):
    return WorkBlock(SourceText(text, "work.md", 1), ["n"])


def grade_responses(parts, responses):
    return {part.name: part.grade_response(response) for part, response in zip(parts, responses, strict=True)}


@pytest.mark.parametrize(
    ("responses", "expected"),
    [
        (["0.4", "0.6", "180", "0.25"], {"hit", "count"}),
        (["0.4", "0.7", "210", "0.3"], {"count"}),
        (["0.4", "", "180", ""], {"count"}),
        (["0.4", "0.518", "180", ""], set()),
        (["0.4", "0.61", "155", ""], set()),
        (["0.482", "0.6", "", ""], set()),
        (["", "0.6", "", ""], set()),
        (["five", "0.6", "180", ""], {"count"}),
        (["0.6694", "0.33", "99.0", ""], {"hit", "count"}),
        (["0.6694", "0.33", "99.2", ""], {"hit", "count"}),
    ],
)
def test_later_part_follows_from_an_earlier_wrong_answer(responses, expected):
    work = make_work(CHAIN)
    results = work.run({"n": 4})
    parts = [Part(name, convert_to_key(results[name])) for name in NAMES]
    assert find_follow_through(work, {"n": 4}, parts, grade_responses(parts, responses)).keys() == expected


def test_answer_outside_the_domain_gives_no_value():
    assert compute_line(make_work("a = n\nb = comb(a, 2)\n"), {"n": 4}, "b", {"a": Fraction(5, 2)}) is None


@pytest.mark.parametrize(
    "line",
    [
        "sum(comb(n, k) * a**k * (1 - a)**(n - k) for k in range(n + 1) if k != 2)",
        "max(0, a - 1/2) + min([a, 1/3]) + abs(-a) + prod([a, 2])",
        "a if 0 < a <= 1/2 and not a == 1/4 else 2 * a",
        "normal_cdf((a - 1) / sqrt(2 * pi)) + normal_quantile(a) + log(a, 3) + exp(a)",
        "round(a - 1/2, 1) + 7 // a + 7 % a + floor(9 * a) + ceil(a)",
        "sum(x * y for x, y in zip([a, 1 - a], [3, 5])) / len([a, a])",
        "prod([a] * 2 + 3 * [1 - a]) + sum([a, 1, 2 * a][1:])",
        "{k: a * k for k in [1, 2]}[2] + [a, 1][-2] + {'x': a}['x']",
    ],
)
def test_dependency_tree_matches_running_work_again(line):
    work = make_work(f"a = 1/n\nb = {line}\n")
    tree = serialize_dependencies(work, {"n": 5}, ["a", "b"])["b"]
    for value in (Fraction(1, 4), Fraction(7, 20), Fraction(9, 10)):
        expected = compute_line(work, {"n": 5}, "b", {"a": value})
        assert abs(evaluate_expression(tree, {"a": value}) - expected) < Fraction(1, 10**30)


def test_line_that_reads_no_earlier_line_has_no_tree():
    assert serialize_dependencies(make_work("a = 1/n\nb = n + 1\n"), {"n": 5}, ["a", "b"]) == {}


@pytest.mark.parametrize("line", ["sorted([a, 3])[0]", "sum(a * k for k in range(600))"])
def test_unsupported_line_has_no_value_after_a_wrong_answer(line):
    tree = serialize_dependencies(make_work(f"a = 1/n\nb = {line}\n"), {"n": 5}, ["a", "b"])["b"]
    with pytest.raises(ExpressionError):
        evaluate_expression(tree, {"a": Fraction(1, 2)})


def test_tree_that_depends_on_a_length_has_a_value_only_if_the_length_is_right():
    work = make_work("size = n\na = 1/n\nb = sum(a for k in range(size))\n")
    tree = serialize_dependencies(work, {"n": 5}, ["size", "a", "b"])["b"]
    assert evaluate_expression(tree, {"size": 5, "a": Fraction(1, 2)}) == Fraction(5, 2)
    with pytest.raises(ExpressionError):
        evaluate_expression(tree, {"size": 4, "a": Fraction(1, 2)})


def generate_submissions():
    """Yield responses to every numeric line of each built-in family, with errors in some of them.

    A line that sets a length, an index or a filter is answered exactly, since the browser cannot vary it.
    """
    generator = random.Random(5)
    for family_name in collect_family_paths([]):
        checker = find_family(family_name, []).get_checker()
        work = checker.family.work
        for problem in islice(VariantSampler(checker, "any").iterate_distinct(""), 1):
            keys = {name: compute_line(work, problem.params, name, {}) for name in work.lines}
            kinds = {part.name: part.kind for part in problem.parts if isinstance(part, Part)}
            parts = [Part(name, key, kinds.get(name, "number")) for name, key in keys.items() if key is not None]
            trees = json.dumps(serialize_dependencies(work, problem.params, [part.name for part in parts]))
            fixed_names = set(re.findall(r'"=", \["variable", "(\w+)"', trees))
            for _ in range(4):
                answers, responses = {}, []
                for part in parts:
                    value = compute_line(work, problem.params, part.name, answers) or part.key
                    answers[part.name] = value * generator.choice([1, 1, 2])
                    responses.append(format_decimal(answers[part.name], "whole") * (generator.random() < 0.9))
                    if part.name in fixed_names:
                        answers[part.name], responses[-1] = part.key, str(part.key)
                yield work, problem.params, parts, responses


@pytest.mark.slow
def test_python_and_the_browser_agree_on_the_built_in_families(build_site, visit):
    rows, expected = [], []
    for work, params, parts, responses in generate_submissions():
        trees = serialize_dependencies(work, params, [part.name for part in parts])
        rows.append(
            [
                [serialize_part(part), response, part.name, part.kind, str(part.key), trees.get(part.name)]
                for part, response in zip(parts, responses, strict=True)
            ]
        )
        expected.append(list(find_follow_through(work, params, parts, grade_responses(parts, responses))))
    page = visit(build_site({"docs/index.md": "# Home\n\n/// practice | dice-conditional\n///\n"}))
    actual = page.evaluate(
        """async (rows) => {
          const { gradeResponse } = quizgen.importModule("answers.js");
          const { findFollowThrough } = quizgen.importModule("expression-follow-through.js");
          const makeLine = ([part, response, name, kind, key, dependency]) =>
            ({ name, kind, key, dependency, verdict: gradeResponse(part, response) });
          return JSON.parse(rows).map((lines) => [...findFollowThrough(lines.map(makeLine)).keys()]);
        }""",
        json.dumps(rows),
    )
    assert actual == expected
    assert sum(map(len, expected)) > 100
