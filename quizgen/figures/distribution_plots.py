"""Plots of the density or the CDF of any distribution. The curve uses floats; the solver gives each labelled number."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.number_localization import join_items
from quizgen.core.rational import Fraction, Number
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.distribution_table import DistributionTable, get_distribution_table
from quizgen.figures.plot import LINE_STYLES, Plot, describe_mean, draw_curve, make_area_swatch, make_curve_swatch
from quizgen.figures.svg_builder import WIDTH, SvgBuilder, estimate_text_width, make_relative_path
from quizgen.figures.validation import (
    STYLES,
    compute_ticks,
    make_number_formatter,
    prefix_equals_sign,
    require_choice,
    require_drawable_number,
    require_item_count,
    validate_label,
)
from quizgen.language.values import Value

_MIN_MARKED_JUMP = 0.02

type _Points = list[tuple[float, float]]
type _Interval = tuple[Number | None, Number | None]


@dataclass(frozen=True)
class _Chart:
    is_cumulative: bool
    curves: list[tuple[DistributionTable, str]]
    shade: _Interval | None
    mean: Number | None
    title: str
    limits: tuple[Number, Number]
    min_top: Number
    style: str


def _make_plot(
    is_cumulative: bool, distribution: Value, shade: Value = None, shows_mean: Value = False, label: Value = "",
    compare: Value = (), axis: Value = "", limits: Value = None, top: Value = None, style: Value = "auto",
) -> Figure:  # fmt: skip
    """Return the plot of `distribution`. `shade` is `[low, high]`, and `compare` lists `[distribution, label]`."""
    other_curves = [
        require_item_count(item, "A curve, as `[distribution, label]`,", 2, 2)
        for item in require_item_count(compare, "`compare`", 0, len(LINE_STYLES) - 1)
    ]
    curves = [
        (get_distribution_table(each), validate_label(name)) for each, name in [(distribution, label), *other_curves]
    ]
    if not is_cumulative and any(table.is_discrete for table, _ in curves):
        raise QuizgenError("A discrete distribution has no density. Use `bars` or `cdf_plot`.")
    interval = None if shade is None else _validate_interval(shade, "`shade`")
    if interval == (None, None):
        raise QuizgenError("`shade` needs at least one end that is not None.")
    mean = require_drawable_number(curves[0][0].mean, "The mean") if shows_mean else None
    visible = [end for table, _ in curves for end in table.typical_range]
    visible += [value for value in (*(interval or ()), mean) if value is not None]
    low, high = _validate_interval((None, None) if limits is None else limits, "`limits`")
    default_low, default_high = _round_outward(min(visible), max(visible))
    low, high = default_low if low is None else low, default_high if high is None else high
    if low >= high:
        raise QuizgenError("`limits` must be `[low, high]`, with `low` below `high`.")
    if mean is not None and not low <= mean <= high:
        raise QuizgenError("The mean lies outside `limits`, so it cannot be marked.")
    min_top = require_drawable_number(top or 0, "`top`")
    require_choice(style, "`show`", STYLES)
    chart = _Chart(is_cumulative, curves, interval, mean, validate_label(axis), (low, high), min_top, style)
    return Figure(lambda: _render_image(chart))


make_density_plot = partial(_make_plot, False)
make_cdf_plot = partial(_make_plot, True)


def _validate_interval(value: Value, argument_name: str) -> _Interval:
    low, high = (
        None if end is None else require_drawable_number(end, f"Each end of {argument_name}")
        for end in require_item_count(value, argument_name, 2, 2)
    )
    if low is not None and high is not None and low > high:
        raise QuizgenError(f"{argument_name} is `[low, high]`, with the lower end first.")
    return low, high


def _round_outward(low: Number, high: Number) -> tuple[Number, Number]:
    first, second, *_ = compute_ticks(low, high, 20)
    step = second - first
    return low // step * step, -(-high // step) * step


def _sample_curve(chart: _Chart, table: DistributionTable) -> _Points:
    cdf = [(float(x), probability) for x, probability in table.tabulate_cdf(*chart.limits)]
    if chart.is_cumulative and table.is_discrete:
        steps = [
            point for (_, before), (x, after) in pairwise(cdf) if after > before for point in ((x, before), (x, after))
        ]
        return [cdf[0], *steps, cdf[-1]]
    if chart.is_cumulative:
        return cdf
    # Each height is the mean of the density over one cell, which is finite even where the density is not.
    points = [
        ((left + right) / 2, (after - before) / (right - left)) for (left, before), (right, after) in pairwise(cdf)
    ]
    return [(cdf[0][0], points[0][1]), *points, (cdf[-1][0], points[-1][1])]


def _clip_points(points: _Points, start: float, stop: float) -> _Points:
    """Return the part of the polyline `points` from `start` to `stop`."""

    def interpolate(x: float) -> _Points:
        segments = [(first, second) for first, second in pairwise(points) if first[0] <= x < second[0]]
        return [(x, y0 + (y1 - y0) * (x - x0) / (x1 - x0)) for (x0, y0), (x1, y1) in segments] or [
            (x, points[0 if x < points[0][0] else -1][1])
        ]

    return [*interpolate(start), *(point for point in points if start < point[0] < stop), *interpolate(stop)]


def _render_image(chart: _Chart) -> SvgImage:
    svg = SvgBuilder()
    format_number, format_tick = svg.track_numbers(make_number_formatter(chart.style)), make_number_formatter("decimal")
    samples = [_sample_curve(chart, table) for table, _ in chart.curves]
    peak = Fraction(max(y for points in samples for _, y in points) * 1.03) or 1
    top = 1 if chart.is_cumulative else max(chart.min_top, peak)
    y_ticks = [(tick, format_tick(tick)) for tick in compute_ticks(0, top, 5)]
    y_title = translate_text("Cumulative probability") if chart.is_cumulative else translate_text("Density")
    plot = Plot(svg, chart.limits, (0, top), y_ticks, y_title, has_mean=chart.mean is not None)
    low, high = map(float, chart.limits)

    def convert_points(points: _Points) -> _Points:
        width, rise = (plot.right - plot.left) / (high - low), (plot.scale_y(top) - plot.bottom) / float(top)
        return [(plot.left + (x - low) * width, plot.bottom + y * rise) for x, y in points]

    legend_entries: list[tuple[Callable[[float, float], None], str]] = [
        (make_curve_swatch(svg, index), name) for index, (_, name) in enumerate(chart.curves) if name
    ]
    start, stop = (
        default if end is None else max(low, min(float(end), high))
        for end, default in zip(chart.shade or (None, None), (low, high), strict=True)
    )
    shaded = _clip_points(samples[0], start, stop)
    if chart.shade and chart.is_cumulative:
        # The probability is the rise of the curve, so the band leads from the interval to the vertical axis.
        outline = [(start, 0), shaded[0], (low, shaded[0][1]), (low, shaded[-1][1]), shaded[-1], (stop, 0)]
        svg.draw_shape(make_relative_path(convert_points(outline)) + "z", "probability", 0.2, 1)
    elif not chart.is_cumulative:
        area = make_relative_path(convert_points([(start, 0), *shaded, (stop, 0)])) + "z"
        svg.draw_shape(area, "probability", 0.3 if chart.shade else 0.08, 1 if chart.shade else 0)
    if chart.shade:
        probability = prefix_equals_sign(format_number(chart.curves[0][0].compute_probability(*chart.shade)))
        legend_entries.append((make_area_swatch(svg), _describe_shade(chart.is_cumulative, chart.shade, probability)))
    for index, points in reversed(list(enumerate(samples))):
        draw_curve(svg, index, make_relative_path(convert_points(points)))
    if chart.curves[0][0].is_discrete:  # A dot shows that the CDF takes the upper value at a jump.
        jumps = [after for before, after in pairwise(samples[0]) if after[1] - before[1] >= _MIN_MARKED_JUMP]
        for x, y in convert_points(jumps):
            svg.add_element("circle", cx=x, cy=y, r=3.2, fill="probability")
    bottom = plot.draw_x_axis(plot.bottom, _choose_x_ticks(chart.limits, format_tick), chart.title)
    sentences = [_describe_curve(chart, format_tick), *(f"{text}." for _, text in legend_entries)]
    if chart.mean is not None:
        plot.draw_mean(chart.mean, text := describe_mean(format_number(chart.mean)))
        sentences.append(f"{text}.")
    return svg.build_image(svg.draw_legend(bottom + 6, legend_entries), " ".join(sentences))


def _choose_x_ticks(limits: tuple[Number, Number], format_tick: Callable[[Number], str]) -> list[tuple[Number, str]]:
    """Return as many ticks as fit without overlapping."""
    for max_count in (8, 5, 3, 1):
        ticks: list[tuple[Number, str]] = [(tick, format_tick(tick)) for tick in compute_ticks(*limits, max_count)]
        if all(estimate_text_width(text, 12) * 1.3 * max_count < WIDTH - 60 for _, text in ticks):
            break
    return ticks


def _describe_shade(is_cumulative: bool, shade: _Interval, result: str) -> str:
    # The sign before `result` covers a rounded end too.
    low, high = (None if end is None else make_number_formatter("auto")(end).removeprefix("≈\xa0") for end in shade)
    if is_cumulative:
        if low is None:
            return translate_text("Probability up to {high} {result}", high=high, result=result)
        if high is None:
            return translate_text("Probability above {low} {result}", low=low, result=result)
        return translate_text("Probability above {low} and up to {high} {result}", low=low, high=high, result=result)
    if low is None:
        return translate_text("Area below {high} {result}", high=high, result=result)
    if high is None:
        return translate_text("Area above {low} {result}", low=low, result=result)
    return translate_text("Area from {low} to {high} {result}", low=low, high=high, result=result)


def _describe_curve(chart: _Chart, format_tick: Callable[[Number], str]) -> str:
    low, high = map(format_tick, chart.limits)
    if chart.is_cumulative:
        summary = translate_text("A cumulative distribution function from {low} to {high}.", low=low, high=high)
    else:
        summary = translate_text("A density from {low} to {high}.", low=low, high=high)
    quartiles = join_items([format_tick(value) for value in chart.curves[0][0].quartiles])
    details = translate_text("Its quartiles are {quartiles}.", quartiles=quartiles)
    return f"{chart.title}: {summary} {details}" if chart.title else f"{summary} {details}"
