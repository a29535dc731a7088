"""Registers the draws that only the continuous solver evaluates."""

import ast
from collections.abc import Iterable
from typing import NoReturn

from quizgen.language.primitives import PrimitiveKind, register_primitive
from quizgen.language.resolver import get_builtin_name
from quizgen.solver.ast_utils import walk_outside_queries

_DESCRIPTIONS = {
    "uniform(low, high)": "a uniformly random number between {0} and {1}",
    "exponential(rate)": "an exponential wait with rate {0}",
    "normal(mean, sd)": "a normal value with mean {0} and standard deviation {1}",
    "density(expression)": "a random number whose density is proportional to {0}",
    "interval(low, high)": "the interval from {0} to {1}",
    "poisson(mean)": "a Poisson count with mean {0}",
    "trials_until(event)": "the number of fresh trials up to and including the first in which {0}",
}

CONTINUOUS_DRAWS = frozenset(signature.partition("(")[0] for signature in _DESCRIPTIONS)


def _reject_enumeration(*_: object) -> NoReturn:
    raise AssertionError("The planner gives every query that reaches this draw to the continuous solver.")


for _signature, _description in _DESCRIPTIONS.items():
    register_primitive(PrimitiveKind.DRAW, _signature, _description)(_reject_enumeration)


def contains_draw(trees: Iterable[ast.expr], names: frozenset[str]) -> bool:
    """Return whether any of `trees` calls one of the draws `names` outside a nested query."""
    return any(get_builtin_name(node) in names for tree in trees for node in walk_outside_queries(tree))
