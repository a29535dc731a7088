"""Solves and renders every state of an `explore` block. A state is one combination of the parameters' values."""

import json
import re
import zlib
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from quizgen.core.errors import LimitError, QuizgenError, SourceLocation, SourceText
from quizgen.core.yaml_loader import YamlNode
from quizgen.document.value_formatting import format_as_nodes
from quizgen.language.values import NUMBER_TYPES, Environment, format_canonical
from quizgen.problems.lesson_model import CompiledLessonModel
from quizgen.problems.parameters import Parameters
from quizgen.solver.queries import ImpossibleConditionError
from quizgen.templates.display_functions import DISPLAY_FUNCTIONS
from quizgen.templates.text_template import TextTemplate
from quizgen.web.experiments.block_parser import ExperimentBody, parse_choice, render_label
from quizgen.web.experiments.guess_form import render_guess_form
from quizgen.web.experiments.simulation_outcomes import format_outcome
from quizgen.web.html import render_fragment
from quizgen.web.page_context import PageContext

MAX_STATES = 2_000
MAX_COMBINATIONS = 100_000  # This counts the combinations that `require` rejects too.
MAX_BUTTONS = 16
MAX_COMPRESSED_BYTES = 250_000

_NUMBER_STYLES = ("fraction", "decimal", "percent", "money", "odds")
_SVG_PATH_OR_NUMBER = re.compile(r'((?<= d=")[^"]*|\d+(?:[./]\d+)?)')

type _ValueIndexes = tuple[int, ...]
"""A state, as the index of each control's value."""


class Control(NamedTuple):
    """The slider or the radio buttons of one parameter. A slider's values ascend; buttons keep the author's order."""

    name: str
    label: str
    value_indexes: dict[str, int]
    """The index of each value, by its canonical form."""
    value_labels: list[Markup]
    is_slider: bool


def render_states(body: ExperimentBody, page: PageContext) -> tuple[Markup, str]:
    """Return the HTML of the controls with the initial state, and the JSON of all states."""
    parameters, location = Parameters(body.fences["params"]), body.block.location
    states = list_states(parameters)
    settings = {name: _parse_settings(name, option) for name, option in body.parse_options(parameters.choices).items()}
    controls = [_build_control(name, states, settings.get(name, {}), page, location) for name in parameters.choices]
    indexed_states = [
        tuple(control.value_indexes[format_canonical(state[control.name])] for control in controls) for state in states
    ]
    initial_index = _find_initial_state(parameters, states, settings)
    model_source = body.fences.get("model") or SourceText("", body.text.file)
    model = CompiledLessonModel(model_source, body.fences.get("work"), parameters.names)
    results = _render_results(body, model, parameters, states, page)
    if (initial_result := results[initial_index]) is None:
        message = "The condition is impossible where the controls start. Give one of them a `start` in `options`."
        raise QuizgenError(message, location, parameters.format_assignments(states[initial_index]))
    initial = indexed_states[initial_index]
    # Each control offers the values that the controls before it allow.
    available_indexes = [
        sorted({state[position] for state in indexed_states if state[:position] == initial[:position]})
        for position in range(len(controls))
    ]
    inputs = zip(controls, initial, available_indexes, strict=True)
    impossible_notice = render_fragment("explore", "render_impossible_notice")
    states_json = _serialize_states(
        controls, indexed_states, [impossible_notice if html is None else html for html in results]
    )
    guess_form = render_guess_form(body, model.model, model.solve(states[initial_index]), page)
    return guess_form + render_fragment("explore", "render_body", inputs, initial_result), states_json


def list_states(parameters: Parameters) -> list[Environment]:
    """Return the values of the parameters in every state."""
    location, combinations = parameters.source.locate_line(parameters.source.line), parameters.iterate_variants()
    if not parameters.choices:
        raise QuizgenError("`explore` needs a parameter with a list of values.", location)
    states = list(islice(filter(None, islice(combinations, MAX_COMBINATIONS)), MAX_STATES + 1))
    if len(states) > MAX_STATES:
        raise LimitError(f"These lists make more than the limit of {MAX_STATES:,} states. Shorten one.", location)
    if list(islice(combinations, 1)):
        raise LimitError(f"These lists make more than the limit of {MAX_COMBINATIONS:,} combinations.", location)
    if not states:
        raise QuizgenError("These parameters leave no state to show.", location)
    return states


def _parse_settings(name: str, option: YamlNode) -> dict[str, YamlNode]:
    if isinstance(option.value, str):
        return {"label": option}
    return option.require_mapping(f"The settings of `{name}`", ("label", "start", "show"))


def _build_control(
    name: str, states: list[Environment], settings: dict[str, YamlNode], page: PageContext, location: SourceLocation
) -> Control:
    values = list({format_canonical(state[name]): state[name] for state in states}.values())
    is_slider = all(type(value) in NUMBER_TYPES and type(value) is not bool for value in values)
    if is_slider:
        values.sort()
    elif len(values) > MAX_BUTTONS:
        raise LimitError(f"`{name}` would need {len(values)} buttons, and the limit is {MAX_BUTTONS}.", location)
    displayed = [format_outcome(value) if type(value) is bool else value for value in values]
    if style := settings.get("show"):
        if not is_slider:
            raise QuizgenError(f"`show` is for numbers, and `{name}` has other values.", style.location)
        displayed = list(map(DISPLAY_FUNCTIONS[parse_choice(style, "`show`", _NUMBER_STYLES)], values))
    label = name.replace("_", " ").capitalize() if len(name) > 1 else name
    if (option := settings.get("label")) and (text := option.require_text("`label`")):
        label = render_label(page, text, option.location)
    value_indexes = {format_canonical(value): index for index, value in enumerate(values)}
    value_labels = [page.render_html(format_as_nodes(value)) for value in displayed]
    return Control(name, label, value_indexes, value_labels, is_slider)


def _find_initial_state(
    parameters: Parameters, states: list[Environment], settings: dict[str, dict[str, YamlNode]]
) -> int:
    """Return the index of the first state that matches every `start` setting."""
    candidates = list(range(len(states)))
    for name in parameters.choices:
        if start := settings.get(name, {}).get("start"):
            available = {format_canonical(states[index][name]): states[index][name] for index in candidates}
            text = _format_literal(start)
            if all(type(value) is bool for value in available.values()):
                text = {"yes": "True", "no": "False"}.get(text.lower(), text)
            expected = format_canonical(parameters.parse_value(name, text, available, start.location))
            candidates = [index for index in candidates if format_canonical(states[index][name]) == expected]
    return candidates[0]


def _format_literal(node: YamlNode) -> str:
    """Convert a `start` value back to source text, since YAML has already parsed a list."""
    if isinstance(node.value, list):
        return f"[{', '.join(map(_format_literal, node.value))}]"
    return node.require_text("`start`")


def _render_results(
    body: ExperimentBody,
    model: CompiledLessonModel,
    parameters: Parameters,
    states: list[Environment],
    page: PageContext,
) -> list[Markup | None]:
    """Render the block's text in each state. The result is None where the condition has probability zero."""
    if not body.text.text.strip():
        raise QuizgenError("`explore` needs some text or a figure, with holes that follow the controls.")
    template = TextTemplate(body.text, model.name_scope, "solution")
    results: list[Markup | None] = []
    for state in states:
        try:
            results.append(page.render_html(template.render_nodes(model.solve(state))))
        except ImpossibleConditionError:
            results.append(None)
        except QuizgenError as error:
            error.variant = error.variant or parameters.format_assignments(state)
            raise
    return results


def _serialize_states(controls: list[Control], states: list[_ValueIndexes], results: list[Markup]) -> str:
    """Results differ mostly in their numbers, so store each as a shared pattern and the values that fill it."""
    groups: dict[tuple[str, ...], dict[_ValueIndexes, list[str]]] = {}
    for state, html in zip(states, results, strict=True):
        pieces = _SVG_PATH_OR_NUMBER.split(str(html))
        groups.setdefault(tuple(pieces[::2]), {})[state] = pieces[1::2]
    patterns: list[list[str]] = []
    rows: list[object] = []
    for literals, members in groups.items():
        pattern, varying_columns = [literals[0]], []
        for column, literal in zip(zip(*members.values(), strict=True), literals[1:], strict=True):
            if len(set(column)) == 1:
                pattern[-1] += column[0] + literal
            else:
                pattern.append(literal)
                varying_columns.append(column)
        rows += [[state, len(patterns), *values] for state, *values in zip(members, *varying_columns, strict=True)]
        patterns.append(pattern)
    data = {"texts": [control.value_labels for control in controls], "patterns": patterns, "states": rows}
    serialized = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    if (size := len(zlib.compress(serialized.encode()))) > MAX_COMPRESSED_BYTES:
        limit = f"the limit is {MAX_COMPRESSED_BYTES // 1000} kB"
        raise LimitError(f"The states come to {size // 1000} kB compressed, and {limit}. Shorten a list.")
    return serialized
