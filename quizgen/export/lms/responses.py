"""How a student answers each kind of part in an LMS, and the share of the points that each answer earns."""

from enum import Enum, auto
from itertools import combinations
from typing import Any, NamedTuple

from quizgen.answers.base import BasePart, grade_exact_value
from quizgen.answers.formula_part import FormulaPart
from quizgen.answers.labels import format_option_letter
from quizgen.answers.numeric import ONE, ZERO, Part
from quizgen.answers.selection import Option, SelectAllPart, SelectOnePart
from quizgen.answers.true_false import TrueFalsePart
from quizgen.core.rational import Fraction
from quizgen.document.nodes import Math, Nodes
from quizgen.quiz.models import Credit

MAX_DROPDOWN_OPTIONS = 6
"""A `select_all` part with this many options has 63 combinations."""


class ResponseKind(Enum):
    """The input control of a part.

    The checkboxes of both LMSs give partial credit, which `grade` does not. So a `select_all` part is a `DROPDOWN`
    of all combinations of its options.
    """

    NUMBER = auto()
    RADIO = auto()
    DROPDOWN = auto()
    ESSAY = auto()


class Choice(NamedTuple):
    """One entry of a `RADIO` or `DROPDOWN` control, which earns `share` of the part's points."""

    nodes: Nodes
    share: Fraction
    hint: Nodes


def get_response_kind(part: BasePart[Any]) -> ResponseKind:
    """Return the control for `part`, which is `ESSAY` if an LMS cannot mark it."""
    if isinstance(part, Part):
        return ResponseKind.NUMBER
    if isinstance(part, TrueFalsePart | SelectOnePart):
        return ResponseKind.RADIO
    if isinstance(part, SelectAllPart) and len(part.options) <= MAX_DROPDOWN_OPTIONS:
        return ResponseKind.DROPDOWN
    return ResponseKind.ESSAY


def get_share(verdict: str, credit: Credit) -> Fraction:
    """Return the share that `verdict` earns. An LMS has no review step, so a share of None is 0."""
    if verdict == "right":
        return ONE
    return (credit.rough if verdict == "rough" else credit.mistake if verdict == "mistake" else None) or ZERO


def list_choices(part: BasePart[Any], credit: Credit) -> list[Choice]:
    """Return every possible response to a `RADIO` or `DROPDOWN` part, marked as `grade` marks it."""
    values: list[Any] = [True, False]
    if isinstance(part, SelectOnePart):
        values = list(range(len(part.options)))
    elif isinstance(part, SelectAllPart):
        indexes = range(len(part.options))
        values = [subset for index in indexes for subset in combinations(indexes, index + 1)]
    choices = []
    for value in values:
        verdict = grade_exact_value(part, value)
        hint = verdict.mistake.hint() if verdict.mistake else ()
        choices.append(Choice(render_value(part, value), get_share(verdict.name, credit), hint))
    return choices


def render_value(part: BasePart[Any], value: Any) -> Nodes:
    """Return the key or a response as an LMS shows it. A `select_one` option may move, so it has no letter."""
    if isinstance(part, SelectOnePart):
        option: Option = part.options[value]
        return option.render_nodes()
    if isinstance(part, SelectAllPart) and value:
        return (", ".join(map(format_option_letter, value)),)
    if isinstance(part, FormulaPart):
        return (Math(value.latex),)
    return (part.format_display(value),)
