"""Bayes' rule as areas: priors are widths, likelihoods are heights, and a posterior is a share of the shaded area."""

from collections.abc import Callable

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction, Number, get_leading_unit
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.svg_builder import WIDTH, SvgBuilder, estimate_text_width, make_polyline_path
from quizgen.figures.validation import (
    STYLES,
    make_number_formatter,
    prefix_equals_sign,
    require_choice,
    require_item_count,
    require_probability,
    validate_label,
    validate_label_pair,
)
from quizgen.language.values import Value

_HEIGHT = 160
_MIN_THICKNESS = 1.5
_DARK_OPACITY, _LIGHT_OPACITY = 0.9, 0.25


def make_bayes_area(
    prior: Value,
    likelihoods: Value,
    labels: Value = None,
    evidence: Value = None,
    style: Value = "auto",
) -> Figure:
    """Return the figure for a `prior` and the `likelihoods` of the evidence if the hypothesis is true and false."""
    priors = (prior := require_probability(prior, "The prior"), 1 - prior)
    heights = [
        require_probability(value, "A likelihood") for value in require_item_count(likelihoods, "`likelihoods`", 2, 2)
    ]
    if not any(width and height for width, height in zip(priors, heights, strict=True)):
        raise QuizgenError("The evidence has probability zero, so there is no posterior to draw.")
    labels = ("H", translate_text("not H")) if labels is None else labels
    evidence = translate_text("Evidence") if evidence is None else evidence
    names, evidence_label = validate_label_pair(labels, "`labels`"), validate_label(evidence)
    require_choice(style, "`show`", STYLES)
    return Figure(
        lambda: _render_image(priors, heights, names, evidence_label, make_number_formatter(style, [*priors, *heights]))
    )


def _scale_visibly(share: Number, length: float) -> float:
    """Return `share` of `length`, adjusted so that neither it nor the remainder is too thin to see."""
    return (
        float(share) * length
        if share in (0, 1)
        else min(max(float(share) * length, _MIN_THICKNESS), length - _MIN_THICKNESS)
    )


def _render_image(
    priors: tuple[Number, Number],
    likelihoods: list[Number],
    names: tuple[str, str],
    evidence_label: str,
    format_number: Callable[[Number], str],
) -> SvgImage:
    svg = SvgBuilder()
    format_number = svg.track_numbers(format_number)
    weights = [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]
    posteriors = [Fraction(weight, sum(weights)) for weight in weights]
    margin = min(96, max(30, *(estimate_text_width(format_number(value), 12) + 10 for value in likelihoods)))
    left, width = margin, WIDTH - 2 * margin
    # Small likelihoods would be invisible, so only the bottom of the unit square is shown.
    max_likelihood = max(likelihoods)
    max_height = (
        1
        if max_likelihood >= Fraction(1, 10)
        else get_leading_unit(max_likelihood) * (max_likelihood // get_leading_unit(max_likelihood) + 1)
    )

    def draw_label_pair(top: float, shares: list[Number]) -> float:
        sides = zip((2, WIDTH - 2), ("start", "end"), names, shares, strict=True)
        return max(
            svg.draw_paragraph(x, top, f"{name}: {format_number(share)}", 150, side) for x, side, name, share in sides
        )

    top = (
        draw_label_pair(
            svg.draw_paragraph(WIDTH / 2, 0, translate_text("Before: each width is a prior"), WIDTH, bold=True) + 2,
            list(priors),
        )
        + 14
    )
    split, bottom = _scale_visibly(priors[0], width), top + _HEIGHT
    svg.draw_line(
        make_polyline_path((left - 8, top - 12), (left + split / 2, top - 7), (left + split / 2, top)), opacity=0.6
    )
    right_centre = left + (split + width) / 2
    svg.draw_line(
        make_polyline_path((left + width + 8, top - 12), (right_centre, top - 7), (right_centre, top)), opacity=0.6
    )
    svg.draw_box(left, top, width, _HEIGHT, "ink", 0.04)
    svg.draw_line(
        make_polyline_path((left, top), (left, bottom), (left + width, bottom), (left + width, top)), opacity=0.35
    )
    svg.draw_line(
        make_polyline_path((left, top), (left + width, top)), opacity=0.35, dashes=None if max_height == 1 else "3 3"
    )
    svg.draw_line(make_polyline_path((left + split, top), (left + split, bottom)), opacity=0.35)
    first, second = (_scale_visibly(Fraction(value, max_height), _HEIGHT) for value in likelihoods)
    svg.draw_box(left + split, bottom - second, width - split, second, "probability", _LIGHT_OPACITY, 1)
    svg.draw_box(left, bottom - first, split, first, "probability", _DARK_OPACITY, 1)
    svg.draw_text(left - 6, bottom - first, format_number(likelihoods[0]), "end", "probability", size=12)
    svg.draw_text(left + width + 6, bottom - second, format_number(likelihoods[1]), "start", "probability", size=12)

    def make_swatch(opacity: float) -> Callable[[float, float], None]:
        return lambda x, y: svg.draw_box(x - 7, y - 7, 14, 14, "probability", opacity, 1)

    note = translate_text("Shaded: {evidence}. Each height is a likelihood.", evidence=evidence_label)
    if max_height != 1:
        note += " " + translate_text("Heights run only to {height}.", height=format_number(max_height))
    lengths = [float(prior) * width for prior in priors] + [
        float(value / max_height) * _HEIGHT for value in likelihoods
    ]
    if any(0 < length < _MIN_THICKNESS for length in lengths):
        note += " " + translate_text("Slivers are thickened to show.")
    products = [
        f"{name}: {format_number(prior)}\xa0×\xa0{format_number(likelihood)} "
        f"{prefix_equals_sign(format_number(weight))}"
        for name, prior, likelihood, weight in zip(names, priors, likelihoods, weights, strict=True)
    ]
    y = svg.draw_paragraph(WIDTH / 2, bottom + 8, note, WIDTH - 8, size=12) + 6
    y = svg.draw_legend(y, [(make_swatch(_DARK_OPACITY), products[0]), (make_swatch(_LIGHT_OPACITY), products[1])]) + 6
    y = svg.draw_paragraph(WIDTH / 2, y, translate_text("After: only the shading is left"), WIDTH, bold=True) + 5
    split = _scale_visibly(posteriors[0], WIDTH - 4)
    svg.draw_box(2 + split, y, WIDTH - 4 - split, 24, "probability", _LIGHT_OPACITY, 1)
    svg.draw_box(2, y, split, 24, "probability", _DARK_OPACITY, 1)
    description = translate_text(
        "Bayes' rule as areas, where the evidence is: {evidence}. Prior times likelihood gives each area. "
        "{products}. The posteriors are their shares: {first}, {second}.",
        evidence=evidence_label,
        products=". ".join(products),
        first=f"{names[0]} {format_number(posteriors[0])}",
        second=f"{names[1]} {format_number(posteriors[1])}",
    )
    return svg.build_image(draw_label_pair(y + 29, list(posteriors)), description)
