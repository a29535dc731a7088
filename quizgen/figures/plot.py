"""The axes that vertical bar charts and density plots share."""

from collections.abc import Callable, Sequence

from quizgen.core.catalogues import translate_text
from quizgen.core.rational import Fraction, Number
from quizgen.figures.svg_builder import WIDTH, SvgBuilder, estimate_text_width, make_polyline_path
from quizgen.figures.validation import prefix_equals_sign

LINE_STYLES = (("probability", None), ("parameter", "6 4"), ("state", "2 3"), ("action", "9 3 2 3"))
"""The colour and dash pattern of each curve of a plot."""

_HEIGHT = 140
type _Ticks = Sequence[tuple[Number, str]]


class Plot:
    """Draws a y axis with `ticks` and `title`, and converts values to coordinates."""

    def __init__(
        self,
        svg: SvgBuilder,
        x_range: tuple[Number, Number],
        y_range: tuple[Number, Number],
        ticks: _Ticks,
        title: str,
        *,
        has_mean: bool,
    ) -> None:
        self._svg, self._x_range, self._y_range = svg, x_range, y_range
        self.left = max((estimate_text_width(text, 11) + 8 for _, text in ticks), default=4)
        self.right = WIDTH - (10 if ticks else 4)
        self._top = svg.draw_paragraph(2, 0, title, WIDTH - 4, "start", size=12)
        self.bottom = self._top + (34 if has_mean else 18) + _HEIGHT
        for value, text in ticks:
            svg.draw_line(
                make_polyline_path((self.left, self.scale_y(value)), (self.right, self.scale_y(value))), opacity=0.12
            )
            svg.draw_text(self.left - 6, self.scale_y(value), text, "end", size=11)

    def scale_x(self, value: Number) -> float:
        """Return the x coordinate of `value`."""
        low, high = self._x_range
        return self.left + float(Fraction(value - low, high - low)) * (self.right - self.left)

    def scale_y(self, value: Number) -> float:
        """Return the y coordinate of `value`."""
        low, high = self._y_range
        return self.bottom - float(Fraction(value - low, high - low)) * _HEIGHT

    def draw_x_axis(self, bottom: float, ticks: _Ticks, title: str) -> float:
        """Draw the line y = 0, with `ticks` and `title` below `bottom`. Return the y coordinate where they end."""
        tick_path = "".join(f"{make_polyline_path((self.scale_x(value), bottom))}v4" for value, _ in ticks)
        self._svg.draw_line(
            make_polyline_path((self.left, self.scale_y(0)), (self.right, self.scale_y(0))) + tick_path, opacity=0.6
        )
        for value, text in ticks:
            self._svg.draw_text(self.scale_x(value), bottom + 13, text, size=12)
        return self._svg.draw_paragraph(WIDTH / 2, bottom + 22, title, WIDTH - 8, size=12)

    def draw_mean(self, value: Number, label: str, obstacles: Sequence[tuple[float, float, float]] = ()) -> None:
        """Draw a labelled dashed line at `value`. It ends above any of `obstacles`, each (centre, width, bottom)."""
        x = self.scale_x(value)
        end = min(
            (bottom - 16 for middle, width, bottom in obstacles if abs(middle - x) < width / 2 + 1), default=self.bottom
        )
        self._svg.draw_line(make_polyline_path((x, self._top + 18), (x, end)), "value", 1.6, dashes="4 3")
        self._svg.draw_shape(f"{make_polyline_path((x, self.bottom - 1))}l5 7h-10z", "value")
        self._svg.draw_text(x, self._top + 9, label, colour="value", size=12, bold=True)


def draw_curve(svg: SvgBuilder, index: int, path: str) -> None:
    """Stroke `path` in the line style at `index`."""
    colour, dashes = LINE_STYLES[index]
    svg.draw_line(path, colour, 1.7 if index else 2.4, dashes=dashes)


def make_curve_swatch(svg: SvgBuilder, index: int) -> Callable[[float, float], None]:
    """Return the legend swatch of the curve at `index`."""
    return lambda x, y: draw_curve(svg, index, f"{make_polyline_path((x - 10, y))}h21")


def make_area_swatch(svg: SvgBuilder) -> Callable[[float, float], None]:
    """Return the legend swatch of a shaded area."""
    return lambda x, y: svg.draw_box(x - 7, y - 7, 14, 14, "probability", 0.3, 1)


def describe_mean(formatted_mean: str) -> str:
    """Return the label of the marker for a mean."""
    return translate_text("Mean {result}", result=prefix_equals_sign(formatted_mean))
