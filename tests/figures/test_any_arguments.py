"""A sweep checks figures without drawing them, so whatever passes the check must draw."""

import ast
import inspect
import random
from xml.etree import ElementTree

import pytest

from quizgen.core.errors import QuizgenError, SourceText
from quizgen.core.rational import Fraction
from quizgen.figures.distribution_table import quote_distributions
from quizgen.language.compiler import evaluate_expression
from quizgen.templates.display_registry import load_display_primitive
from tests.figures.svg_helpers import CALLS

NUMBERS = [0, 1, 2, -3, 12, 1000, 10**12, True, False, *(Fraction(1, n) for n in (2, 3, 1000, 10**11, 10**400))]
WORDS = ["", "a", "W" * 60, "percent", "money", "decimal", "fraction", "both", "inside"]


def mutate_value(value, rng, descend=0.9):
    """The value with one of its parts replaced."""
    if type(value) is tuple and value and rng.random() < descend:
        index = rng.randrange(len(value))
        return (*value[:index], mutate_value(value[index], rng), *value[index + 1 :])
    similar_values = WORDS if type(value) is str else NUMBERS
    return rng.choice(similar_values if rng.random() < 0.8 else [None, (), (value,), *WORDS, *NUMBERS])


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.partition("(")[0])
@pytest.mark.slow
def test_mutated_arguments_are_rejected_or_rendered(call):
    def value(node):
        return evaluate_expression(SourceText(ast.unparse(node), "test"))

    tree = quote_distributions(ast.parse(call, mode="eval").body, ())
    primitive = load_display_primitive(tree.func.id)
    function = primitive.implementation
    signature = inspect.signature(function)
    python_names = dict(zip(primitive.parameters, signature.parameters, strict=True))
    keywords = {python_names[keyword.arg]: value(keyword.value) for keyword in tree.keywords}
    bound = signature.bind(*map(value, tree.args), **keywords)
    bound.apply_defaults()
    rng, rendered_count = random.Random(call), 0
    for _ in range(15 if "_plot" in call else 60):
        try:
            figure = function(*mutate_value(bound.args, rng, descend=1))
        except QuizgenError:
            continue
        svg = ElementTree.fromstring(figure.render_image().svg)
        assert 0 < float(svg.get("viewBox").split()[3]) < 3000
        rendered_count += 1
    assert rendered_count
