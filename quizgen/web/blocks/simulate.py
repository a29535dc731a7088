"""`/// simulate`: random draws from a model, whose running average approaches the exact value."""

import json
import math

from markupsafe import Markup

from quizgen.core.errors import QuizgenError
from quizgen.core.number_formatting import approximate_rational, is_too_long
from quizgen.core.rational import Fraction, Number
from quizgen.core.yaml_loader import YamlNode
from quizgen.document.value_formatting import format_as_text
from quizgen.figures.validation import (
    MAX_SIZE,
    compute_ticks,
    make_mass_formatter,
    make_number_formatter,
    prefix_equals_sign,
)
from quizgen.problems.checker import require_agreement
from quizgen.problems.lesson_model import CompiledLessonModel
from quizgen.templates.display_functions import display_decimal
from quizgen.web.experiments.block_parser import (
    parse_boolean,
    parse_choice,
    parse_experiment,
    render_experiment_card,
    render_label,
)
from quizgen.web.experiments.guess_form import render_guess_form
from quizgen.web.experiments.outcome_icons import ICON_STYLES, Icon, build_draw_icons
from quizgen.web.experiments.simulation_outcomes import SimulationOutcome, build_tally_rows, list_outcomes, list_queries
from quizgen.web.html import render_fragment
from quizgen.web.lesson_parser import Directive
from quizgen.web.page_context import PageContext

_OPTION_NAMES = ("show", "look", "button", "label", "tally", "band", "answer")
_MAX_RELATIVE_ERROR = Fraction(1, 10**18)  # For a sum of many terms, each of which has 20 proven digits.


def render_block(block: Directive, page: PageContext) -> str:
    """Render the simulation, with the exact distribution from which simulate.js samples."""
    html, data = page.get_or_compute(["simulate", block.body.text], lambda: _build_simulation(block, page))
    return render_experiment_card(block, page, Markup(html), simulation=data)


def _build_simulation(block: Directive, page: PageContext) -> tuple[Markup, str]:
    """Return the content of the card and the JSON for its script."""
    body = parse_experiment(block, ["model"], ["work", "options", "guess"])
    source, options = body.fences["model"], body.parse_options(_OPTION_NAMES)
    lesson_model = CompiledLessonModel(source, body.fences.get("work"))
    model = lesson_model.model
    values, queries = lesson_model.solve({}), list_queries(model)
    if not queries:
        message = "`simulate` needs a line of the form `name = P(...)` or `name = E(...)`."
        raise QuizgenError(message, source.locate_line(source.line))
    answer_name = parse_choice(options["answer"], "`answer`", queries) if "answer" in options else list(queries)[-1]
    shown_names = [parse_choice(item, "A name to show", model.lines) for item in _split_names(options.get("show"))]
    tally_name = parse_choice(options["tally"], "`tally`", model.lines) if "tally" in options else None
    icon_style = parse_choice(options["look"], "`look`", ICON_STYLES) if "look" in options else "words"

    outcomes = list_outcomes(source, queries[answer_name], shown_names, tally_name)
    location = source.locate_line(queries[answer_name].lineno)
    mean, variance = _compute_moments(outcomes)
    exact_mean = approximate_rational(values[answer_name])
    is_inexact = any(is_too_long(outcome.probability) or is_too_long(outcome.value or 0) for outcome in outcomes)
    if not (is_inexact and (mean - exact_mean) ** 2 <= _MAX_RELATIVE_ERROR**2 * (mean**2 + variance)):
        require_agreement(answer_name, values[answer_name], mean, location)
    rows, row_indexes = build_tally_rows(outcomes, options["tally"].location if tally_name else location)
    icon_indexes: dict[Icon, int] = {}
    serialized_outcomes = [
        [
            float(outcome.probability),
            None if outcome.value is None else float(outcome.value),
            row_index,
            *(
                icon_indexes.setdefault(icon, len(icon_indexes))
                for icon in build_draw_icons(outcome.shown, shown_names, icon_style)
            ),
        ]
        for outcome, row_index in zip(outcomes, row_indexes, strict=True)
    ]
    is_probability = answer_name in model.probability_names
    data = {
        "outcomes": serialized_outcomes,
        "faces": list(icon_indexes),
        "exact": float(exact_mean),
        "spread": math.sqrt(variance),
        "isChance": is_probability,
        "showsValue": bool(shown_names),
        "band": parse_boolean(options, "band"),
        "ticks": _compute_axis_ticks(outcomes, exact_mean, variance),
    }
    label, button = options.get("label"), options.get("button")
    html = render_fragment(
        "simulate",
        "render_body",
        label=label and render_label(page, label.require_text("`label`"), label.location),
        verb=button and button.require_text("`button`"),
        introduction=body.render_introduction(page, lesson_model.name_scope, values),
        is_probability=is_probability,
        exact_value=_format_exact_value(exact_mean),
        tally_name=tally_name,
        rows=rows,
        format_probability=make_mass_formatter("auto", [row.probability for row in rows]),
    )
    return render_guess_form(body, model, values, page) + html, json.dumps(
        data, ensure_ascii=False, separators=(",", ":")
    )


def _split_names(option: YamlNode | None) -> list[YamlNode]:
    """Return the items of the option `show`, which is a list or comma-separated text."""
    if option is None:
        return []
    if isinstance(option.value, list):
        return option.value
    return [YamlNode(name.strip(), option.location) for name in option.require_text("`show`").split(",")]


def _compute_moments(outcomes: list[SimulationOutcome]) -> tuple[Number, Number]:
    """Return the mean and the variance of the outcomes that satisfy the condition."""
    accepted = [(outcome.value, outcome.probability) for outcome in outcomes if outcome.value is not None]
    if any(not -MAX_SIZE <= value <= MAX_SIZE for value, _ in accepted):
        raise QuizgenError(f"A value beyond {MAX_SIZE:,} is too large to simulate.")
    total = sum(weight for _, weight in accepted)
    mean, mean_square = (Fraction(sum(value**power * weight for value, weight in accepted), total) for power in (1, 2))
    return mean, mean_square - mean**2


def _compute_axis_ticks(outcomes: list[SimulationOutcome], mean: Number, variance: Number) -> list[tuple[float, str]]:
    """Cover two standard deviations on each side of `mean`, so that a rare event is distinguishable from zero."""
    values = [Fraction(outcome.value) for outcome in outcomes if outcome.value is not None]
    radius = Fraction(2 * math.sqrt(variance))
    low, high = (max(min(values), mean - radius), min(max(values), mean + radius)) if radius else (mean - 1, mean + 1)
    if set(values) == {0, 1} and 2 * (high - low) > 1:  # Cropping the axis of a probability would gain little.
        low, high = Fraction(0), Fraction(1)
    first, second, *_ = compute_ticks(low, high, 5)
    step = second - first
    ticks = [step * index for index in range(low // step, -(-high // step) + 1)]
    return [(float(tick), make_number_formatter("decimal")(tick)) for tick in ticks]


def _format_exact_value(value: Number) -> str:
    text = make_number_formatter("fraction")(value)
    return f"{text} {prefix_equals_sign(format_as_text(display_decimal(value)))}" if "/" in text else text
