"""Renders the `guess` fence of an experiment: a question that the reader answers before the result is shown."""

import json

from markupsafe import Markup

from quizgen.core.errors import QuizgenError
from quizgen.core.number_formatting import approximate_rational
from quizgen.core.yaml_loader import parse_yaml
from quizgen.document.value_formatting import format_as_nodes
from quizgen.language.values import Environment
from quizgen.solver.model import Model
from quizgen.templates.display_functions import DISPLAY_FUNCTIONS
from quizgen.web.experiments.block_parser import ExperimentBody, parse_choice, render_label
from quizgen.web.experiments.simulation_outcomes import list_queries
from quizgen.web.html import render_fragment
from quizgen.web.page_context import PageContext

_NUMBER_STYLES = ("fraction", "decimal", "percent", "money")


def render_guess_form(body: ExperimentBody, model: Model, values: Environment, page: PageContext) -> Markup:
    """Render the form for the `guess` fence of `body`, if it has one. `values` is the solution of `model`."""
    if not (source := body.fences.get("guess")):
        return Markup()
    root = parse_yaml(source)
    settings = root.require_mapping("`guess`", ("question", "answer", "show")) if root else {}
    location = source.locate_line(source.line - 1)
    for name in ("question", "answer"):
        if name not in settings:
            raise QuizgenError(f"The `guess` fence needs `{name}`.", location)
    if not (queries := list_queries(model)):
        raise QuizgenError("`guess` needs a model line of the form `name = P(...)` or `name = E(...)`.", location)
    answer_name = parse_choice(settings["answer"], "`answer`", queries)
    style = parse_choice(settings["show"], "`show`", _NUMBER_STYLES) if "show" in settings else "decimal"
    question, is_probability = settings["question"], answer_name in model.probability_names
    data = {"exact": float(approximate_rational(values[answer_name])), "isProbability": is_probability}
    return render_fragment(
        "guess",
        "render_form",
        question=render_label(page, question.require_text("`question`"), question.location),
        answer=page.render_html(format_as_nodes(DISPLAY_FUNCTIONS[style](values[answer_name]))),
        is_probability=is_probability,
        data_json=json.dumps(data),
    )
