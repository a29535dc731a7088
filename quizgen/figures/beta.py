"""Beta densities. The curve uses floats; every number in a label is exact."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction, Number
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.plot import LINE_STYLES, Plot, describe_mean, draw_curve, make_area_swatch, make_curve_swatch
from quizgen.figures.svg_builder import SvgBuilder, make_relative_path
from quizgen.figures.validation import (
    STYLES,
    compute_ticks,
    make_number_formatter,
    prefix_equals_sign,
    require_choice,
    require_drawable_number,
    require_item_count,
    require_probability,
)
from quizgen.figures.validation import validate_label as read_label
from quizgen.language.values import Value, require_integer

MAX_COUNT = 1_000


class _Curve(NamedTuple):
    a: int
    b: int
    name: str

    def compute_density(self, x: float) -> float:
        """Return the density at `x`."""
        if x in (0, 1):
            return float(self.b * (self.a == 1) if x == 0 else self.a * (self.b == 1))
        scale = math.lgamma(self.a + self.b) - math.lgamma(self.a) - math.lgamma(self.b)
        return math.exp(scale + (self.a - 1) * math.log(x) + (self.b - 1) * math.log(1 - x))

    @lru_cache(maxsize=200)  # noqa: B019 - a curve is a small tuple.
    def sample_points(self, low: float = 0, high: float = 1) -> list[tuple[float, float]]:
        """Return points concentrated near the mean, so that a narrow peak is as smooth as a wide one."""
        total = self.a + self.b
        mean, deviation = self.a / total, math.sqrt(self.a * self.b / (total + 1)) / total
        start, end = max(0, mean - 6 * deviation), min(1, mean + 6 * deviation)
        inner = [start + (end - start) * step / 60 for step in range(61)]
        return [(x, self.compute_density(x)) for x in (low, *(x for x in inner if low < x < high), high)]

    def compute_cdf(self, x: Number) -> Number:
        """Return the probability that at least `a` of `a + b - 1` uniform draws are below `x`."""
        n, successes, failures = self.a + self.b - 1, x.numerator, x.denominator - x.numerator
        return Fraction(
            sum(math.comb(n, k) * successes**k * failures ** (n - k) for k in range(self.a, n + 1)), x.denominator**n
        )


def make_beta_density(
    a: Value, b: Value, shade: Value = None, shows_mean: Value = False, label: Value = "", compare: Value = (),
    axis: Value = "θ", top: Value = None, style: Value = "fraction",
) -> Figure:  # fmt: skip
    """Return the plot of Beta(`a`, `b`). `shade` is `[low, high]`, and `compare` lists `[a, b, label]` curves."""
    other_curves = require_item_count(compare, "`compare`", 0, len(LINE_STYLES) - 1)
    curves = [
        _validate_curve(a, b, label),
        *(_validate_curve(*require_item_count(item, "A curve, as `[a, b, label]`,", 2, 3)) for item in other_curves),
    ]
    bounds = [
        require_probability(end, "Each end of `shade`")
        for end in (() if shade is None else require_item_count(shade, "`shade`", 2, 2))
    ]
    if bounds != sorted(bounds):
        raise QuizgenError("`shade` is `[low, high]`, with the lower end first.")
    if any(end.denominator > 10**6 for end in bounds):
        raise QuizgenError("Each end of `shade` may have at most six decimal places.")
    title, min_top = read_label(axis), require_drawable_number(top or 0, "`top`")
    require_choice(style, "`show`", STYLES)
    return Figure(lambda: _render_image(curves, bounds, bool(shows_mean), title, min_top, make_number_formatter(style)))


def _validate_curve(a: Value, b: Value, label: Value = "") -> _Curve:
    a, b = (require_integer(count, "Each number of a Beta density", 1) for count in (a, b))
    if max(a, b) > MAX_COUNT:
        raise QuizgenError(f"The numbers of a Beta density can be at most {MAX_COUNT:,} in a figure.")
    name = read_label(label)
    return _Curve(a, b, f"{name}: Beta({a},\xa0{b})" if name else f"Beta({a},\xa0{b})")


def _render_image(
    curves: list[_Curve],
    bounds: list[Number],
    shows_mean: bool,
    title: str,
    min_top: Number,
    format_number: Callable[[Number], str],
) -> SvgImage:
    svg, main = SvgBuilder(), curves[0]
    format_number = svg.track_numbers(format_number)
    peak = max(height for curve in curves for _, height in curve.sample_points())
    high = max(min_top, Fraction(math.ceil(peak * 10), 10), Fraction(3, 2))
    format_tick = make_number_formatter("decimal")
    plot = Plot(
        svg,
        (0, 1),
        (0, high),
        [(tick, format_tick(tick)) for tick in compute_ticks(0, high, 4)],
        translate_text("Density"),
        has_mean=shows_mean,
    )

    def make_path(points: list[tuple[float, float]]) -> str:
        width, rise = plot.right - plot.left, (plot.scale_y(high) - plot.bottom) / float(high)
        return make_relative_path([(plot.left + x * width, plot.bottom + height * rise) for x, height in points])

    legend_entries = [(make_curve_swatch(svg, index), curve.name) for index, curve in enumerate(curves)]
    start, stop = map(float, bounds or (0, 1))
    area = make_path([(start, 0), *main.sample_points(start, stop), (stop, 0)]) + "z"
    svg.draw_shape(area, "probability", 0.3 if bounds else 0.08, 1 if bounds else 0)
    if bounds:
        low_text, high_text = map(make_number_formatter("auto"), bounds)
        result = prefix_equals_sign(format_number(main.compute_cdf(bounds[1]) - main.compute_cdf(bounds[0])))
        text = translate_text("Area from {low} to {high} {result}", low=low_text, high=high_text, result=result)
        legend_entries.insert(1, (make_area_swatch(svg), text))
    for index, curve in reversed(list(enumerate(curves))):
        draw_curve(svg, index, make_path(curve.sample_points()))
    bottom = plot.draw_x_axis(plot.bottom, [(Fraction(n, 4), format_tick(Fraction(n, 4))) for n in range(5)], title)
    summary = translate_text("A density over {quantity} from 0 to 1.", quantity=title or translate_text("chances"))
    sentences = [summary, *(f"{text}." for _, text in legend_entries)]
    if shows_mean:
        centre = Fraction(main.a, main.a + main.b)
        plot.draw_mean(centre, text := describe_mean(format_number(centre)))
        sentences.insert(2, f"{text}.")
    return svg.build_image(svg.draw_legend(bottom + 6, legend_entries), " ".join(sentences))
