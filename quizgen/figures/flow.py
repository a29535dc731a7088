"""Bayes' rule as a flow: each hypothesis is a band whose thickness goes from prior to weight to posterior."""

from collections.abc import Callable

from quizgen.core.catalogues import mark_message, translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction, Number
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.svg_builder import WIDTH, SvgBuilder, estimate_text_width, make_curve_segment, make_polyline_path
from quizgen.figures.validation import (
    STYLES,
    make_number_formatter,
    normalize_selection,
    require_choice,
    require_item_count,
    require_probability,
    require_unit_sum,
    validate_label,
)
from quizgen.language.values import Value

MAX_HYPOTHESES = 6

_COLUMNS = (36, 118, 200, 282)
_TITLES = (mark_message("Prior"), mark_message("Likelihood"), mark_message("Weight"), mark_message("Posterior"))
_THICKNESS = 64
_BAR_WIDTH = 9


def make_bayes_flow(
    hypotheses: Value, priors: Value, likelihoods: Value, highlight: Value = (), style: Value = "auto"
) -> Figure:
    """Return the figure that updates the `priors` of `hypotheses` by their `likelihoods`."""
    names = [validate_label(name) for name in require_item_count(hypotheses, "`hypotheses`", 2, MAX_HYPOTHESES)]
    valid_priors = [
        require_probability(value, "A prior")
        for value in require_item_count(priors, "`priors`", len(names), len(names))
    ]
    valid_likelihoods = [
        require_probability(value, "A likelihood")
        for value in require_item_count(likelihoods, "`likelihoods`", len(names), len(names))
    ]
    require_unit_sum(valid_priors, "The priors")
    if not any(prior and likelihood for prior, likelihood in zip(valid_priors, valid_likelihoods, strict=True)):
        raise QuizgenError("The evidence has probability zero, so there is no posterior to draw.")
    highlighted = {
        require_choice(validate_label(name), "A hypothesis to highlight", names)
        for name in normalize_selection(highlight)
    }
    require_choice(style, "`show`", STYLES)
    return Figure(
        lambda: _render_image(
            names,
            valid_priors,
            valid_likelihoods,
            highlighted,
            make_number_formatter(style, [*valid_priors, *valid_likelihoods]),
        )
    )


def _render_image(
    names: list[str],
    priors: list[Number],
    likelihoods: list[Number],
    highlighted: set[str],
    format_number: Callable[[Number], str],
) -> SvgImage:
    svg = SvgBuilder()
    format_number = svg.track_numbers(format_number)
    weights = [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]
    evidence = sum(weights)

    def draw_number(x: float, y: float, value: Number, colour: str, bold: bool = False) -> None:
        text = format_number(value)
        svg.draw_text(x, y, text, colour=colour, size=min(13, 72 / estimate_text_width(text, 1)), bold=bold)

    for x, title in zip(_COLUMNS, _TITLES, strict=True):
        svg.draw_text(x, 9, translate_text(title), size=12, bold=True)
    for x, sign in ((70, "×"), (165, "=")):
        svg.draw_text(x, 9, sign, size=12)
    y, sentences = 22.0, []
    for name, prior, likelihood, weight in zip(names, priors, likelihoods, weights, strict=True):
        posterior, is_bold = Fraction(weight, evidence), name in highlighted
        svg.draw_line(make_polyline_path((0, y), (WIDTH, y)), opacity=0.18)
        y = svg.draw_paragraph(2, y + 4, name, WIDTH - 4, "start", "state", bold=is_bold)
        for x, value in zip(_COLUMNS, (prior, likelihood, weight, posterior), strict=True):
            draw_number(x, y + 9, value, "value" if x == _COLUMNS[2] else "probability", is_bold and x == _COLUMNS[3])
        # With two hypotheses the height is fixed, so that a slider does not shift the page layout.
        band_height = _THICKNESS if len(names) == 2 else max(6, float(max(prior, posterior)) * _THICKNESS)
        stops = ((_COLUMNS[0], prior), (_COLUMNS[2], weight), (_COLUMNS[3], posterior))
        _draw_band(svg, y + 20 + band_height / 2, stops, 0.4 if is_bold else 0.18)
        y += 26 + band_height
        sentences.append(
            translate_text(
                "{name}: prior {prior}, likelihood {likelihood}, weight {weight}, posterior {posterior}.",
                name=name,
                prior=format_number(prior),
                likelihood=format_number(likelihood),
                weight=format_number(weight),
                posterior=format_number(posterior),
            )
        )
    svg.draw_line(make_polyline_path((0, y), (WIDTH, y)), opacity=0.6)
    svg.draw_text(_COLUMNS[2] - 42, y + 13, translate_text("Evidence (total weight)"), "end", size=12)
    draw_number(_COLUMNS[2], y + 13, evidence, "value", True)
    draw_number(_COLUMNS[3], y + 13, 1, "probability")
    closing = translate_text("The weights add up to the evidence, {evidence}.", evidence=format_number(evidence))
    return svg.build_image(y + 22, " ".join([translate_text("The flow from prior to posterior."), *sentences, closing]))


def _draw_band(svg: SvgBuilder, middle: float, stops: tuple[tuple[int, Number], ...], opacity: float) -> None:
    half_heights = [(x, max(float(mass) * _THICKNESS, 1) / 2 if mass else 0) for x, mass in stops]
    upper = [(x, middle - half) for x, half in half_heights]
    lower = [(x, middle + half) for x, half in reversed(half_heights)]
    top, bottom = (
        make_polyline_path(edge[0]) + make_curve_segment(edge[0], edge[1]) + make_curve_segment(edge[1], edge[2])
        for edge in (upper, lower)
    )
    svg.draw_shape(f"{top}L{bottom[1:]}z", "probability", opacity)
    for (x, half), colour in zip(half_heights, ("probability", "value", "probability"), strict=True):
        svg.draw_box(x - _BAR_WIDTH / 2, middle - half, _BAR_WIDTH, 2 * half, colour, 1)
