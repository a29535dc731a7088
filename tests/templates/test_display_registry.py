"""The names that authors type come from the signature table, not from Python."""

import inspect

import pytest

from quizgen.core.errors import QuizgenError
from quizgen.document.nodes import render_plain_text
from quizgen.templates.display_registry import DISPLAY_NAMES, load_display_primitive
from tests.figures.svg_helpers import compile_call


@pytest.mark.parametrize("name", sorted(DISPLAY_NAMES - {"steps"}))
def test_signature_matches_arity_of_implementation(name):
    primitive = load_display_primitive(name)
    parameters = inspect.signature(primitive.implementation).parameters.values()
    assert len(parameters) == len(primitive.parameters)
    assert sum(parameter.default is parameter.empty for parameter in parameters) == primitive.required_count


def test_keywords_use_author_names_in_any_order():
    assert render_plain_text(compile_call('plural(many="dice", one="die", n=2)').render_nodes({})).endswith("2 dice")


@pytest.mark.parametrize(
    ("call", "message"),
    [("decimal(1, digit_count=4)", "`decimal` has no argument `digit_count`"), ("money()", "`money(value, currency")],
)
def test_invalid_call_error_uses_author_names(call, message):
    with pytest.raises(QuizgenError) as error:
        compile_call(call)
    assert message in error.value.message
