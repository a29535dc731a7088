"""Builds SVG without ids, so that any number of figures can share a page."""

from collections.abc import Callable
from functools import lru_cache
from html import escape
from itertools import pairwise

from quizgen.core.rational import Number
from quizgen.document.nodes import SvgImage

WIDTH = 320
"""The width of every figure, which fits a phone. Larger screens scale it up."""
FONT_SIZE = 13
LINE_HEIGHT = 16

_CHARACTER_EMS = {
    **dict.fromkeys(" \xa0.,:;'’|!ijlI", 0.3),
    **dict.fromkeys("()[]/-frt", 0.38),
    **dict.fromkeys("mwMW%@…—", 0.95),
    **dict.fromkeys("≈=+−×<>≤≥", 0.7),
}


@lru_cache(maxsize=5_000)
def estimate_text_width(text: str, size: float = FONT_SIZE) -> float:
    """Return an upper estimate of the width of `text`, because the reader's font is unknown."""
    return size * sum(
        _CHARACTER_EMS.get(character) or (1.05 if character >= "\u2e80" else 0.73 if character.isupper() else 0.59)
        for character in text
    )


def wrap_text(text: str, width: float, size: float = FONT_SIZE) -> list[str]:
    """Return lines no wider than `width`. A word is split only if it does not fit on a line of its own."""
    if text[:1] != " " and estimate_text_width(text, size) <= width:
        return [text]
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and estimate_text_width(joined := f"{lines[-1]} {word}", size) <= width:
            lines[-1] = joined
            continue
        if lines[-1]:
            lines.append("")
        for character in word:
            if lines[-1] and estimate_text_width(lines[-1] + character, size) > width:
                lines.append("")
            lines[-1] += character
    return lines


@lru_cache(maxsize=5_000)
def format_coordinate(length: float) -> str:
    """Return `length` rounded to one decimal place."""
    return f"{round(length, 1) + 0:g}"  # adding 0 turns -0.0 into 0.0


def _format_attributes(**attributes: str | float | None) -> str:
    markup = ""
    for name, value in attributes.items():
        if value is None:
            continue
        if name in ("fill", "stroke") and value != "none":
            value = f"@{value}"
        is_verbatim = isinstance(value, str) or name.endswith("opacity")
        markup += f' {name.replace("_", "-")}="{value if is_verbatim else format_coordinate(float(value))}"'
    return markup


@lru_cache(maxsize=5_000, typed=True)
def _format_element(tag: str, content: str, **attributes: str | float | None) -> str:
    opening_tag = f"<{tag}{_format_attributes(**attributes)}"
    return f"{opening_tag}>{escape(content)}</{tag}>" if content else f"{opening_tag}/>"


@lru_cache(maxsize=500, typed=True)
def _format_paint(colour: str, opacity: float | None, outline: float) -> str:
    return _format_attributes(
        fill=colour, fill_opacity=opacity, stroke=colour if outline else None, stroke_width=outline or None
    )


@lru_cache(maxsize=500)
def _format_font(anchor: str, colour: str | None, size: float, bold: bool) -> str:
    return _format_attributes(
        fill=colour, text_anchor=None if anchor == "middle" else anchor, font_size=None if size == FONT_SIZE else size,
        font_weight="600" if bold else None,
    )  # fmt: skip


@lru_cache(maxsize=5_000)
def _format_text(x: float, y: float, text: str, anchor: str, colour: str | None, size: float, bold: bool) -> str:
    if anchor == "middle":
        half_width = estimate_text_width(text, size) / 2
        x = max(half_width, min(x, WIDTH - half_width))
    position = f'x="{format_coordinate(float(x))}" y="{format_coordinate(y + size * 0.35)}"'
    return f"<text {position}{_format_font(anchor, colour, size, bold)}>{escape(text)}</text>"


class SvgBuilder:
    """Accumulates the elements of a figure. A colour is the name of a role, `ink` or `paper`."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._labels: list[str] = []
        self.numbers: list[Number] = []

    def track_numbers(self, format_number: Callable[[Number], str]) -> Callable[[Number], str]:
        """Return `format_number`, extended to record each value in the image's `numbers`."""

        def format_and_record(number: Number) -> str:
            self.numbers.append(number)
            return format_number(number)

        return format_and_record

    def add_element(self, tag: str, content: str = "", **attributes: str | float | None) -> None:
        """Add an element. Keywords are SVG attributes, with `_` for `-`."""
        self._parts.append(_format_element(tag, content, **attributes))

    def include(self, other: SvgBuilder) -> None:
        """Add the elements of `other`."""
        self._parts += other._parts
        self._labels += other._labels

    def draw_shape(self, path: str, colour: str, opacity: float | None = None, outline: float = 0) -> None:
        """Fill `path`, with a stroke of width `outline`."""
        self._parts.append(f'<path d="{path}"{_format_paint(colour, opacity, outline)}/>')

    def draw_box(
        self, x: float, y: float, width: float, height: float, colour: str, opacity: float, outline: float = 0
    ) -> None:
        """Fill a rectangle, with a stroke of width `outline`."""
        self.draw_shape(make_rectangle_path(x, y, width, height), colour, opacity, outline)

    def draw_line(
        self, path: str, colour: str = "ink", width: float = 1, opacity: float | None = None, dashes: str | None = None
    ) -> None:
        """Stroke `path`."""
        self.add_element(
            "path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_opacity=opacity,
            stroke_dasharray=dashes, stroke_linejoin="round",
        )  # fmt: skip

    def draw_text(
        self, x: float, y: float, text: str, anchor: str = "middle", colour: str | None = None, *,
        size: float = FONT_SIZE, bold: bool = False,
    ) -> None:  # fmt: skip
        """Draw one line centred vertically on `y`. Centred text is shifted to stay inside the image."""
        if text:
            self._labels.append(text)
            self._parts.append(_format_text(x, y, text, anchor, colour, size, bold))

    def draw_paragraph(
        self, x: float, top: float, text: str, width: float, anchor: str = "middle", colour: str | None = None, *,
        size: float = FONT_SIZE, bold: bool = False,
    ) -> float:  # fmt: skip
        """Draw wrapped text below `top`, and return the y coordinate of its bottom."""
        for line in wrap_text(text, width / 1.06 if bold else width, size) if text else ():
            self.draw_text(x, top + LINE_HEIGHT / 2, line, anchor, colour, size=size, bold=bold)
            top += LINE_HEIGHT
        return top

    def draw_legend(self, top: float, entries: list[tuple[Callable[[float, float], None], str]]) -> float:
        """Draw `entries`, each a function that draws a swatch at a point and its label. Return the bottom y."""
        left = max(
            4.0, (WIDTH - 26 - max([estimate_text_width(label, FONT_SIZE) for _, label in entries], default=0)) / 2
        )
        for draw_swatch, label in entries:
            draw_swatch(left + 9, top + LINE_HEIGHT / 2)
            top = self.draw_paragraph(left + 26, top, label, WIDTH - 25 - left, "start") + 5
        return top

    def build_image(self, bottom: float, description: str) -> SvgImage:
        """Return the image that ends at `bottom`, with `description` as its alternative text."""
        height = round(bottom + 4)
        opening_tag = (
            f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{escape(description)}" fill="@ink"'
            f' font-size="{FONT_SIZE}" text-anchor="middle">'
        )
        return SvgImage(
            f"{opening_tag}{''.join(self._parts)}</svg>", description, WIDTH, height, self.numbers, self._labels
        )


@lru_cache(maxsize=5_000)
def make_rectangle_path(x: float, y: float, width: float, height: float) -> str:
    """Return the path of a rectangle whose top left corner is (`x`, `y`)."""
    return "M{} {}h{}v{}h{}z".format(*map(format_coordinate, (x, y, width, height, -width)))


@lru_cache(maxsize=5_000)
def make_circle_path(x: float, y: float, radius: float) -> str:
    """Return the path of a circle centred on (`x`, `y`)."""
    size = round(radius, 1)
    arc = f"a{size:g} {size:g} 0 1 0"
    return f"M{format_coordinate(x - size)} {format_coordinate(y)}{arc} {2 * size:g} 0{arc} {-2 * size:g} 0z"


@lru_cache(maxsize=5_000)
def make_polyline_path(*points: tuple[float, float]) -> str:
    """Return the path through `points`."""
    return "M" + " ".join(f"{format_coordinate(x)} {format_coordinate(y)}" for x, y in points)


def make_relative_path(points: list[tuple[float, float]]) -> str:
    """Return the path through `points` as relative moves, which compress better than absolute coordinates."""
    tenths = [(round(x * 10), round(y * 10)) for x, y in points]
    steps = (f"{(x - last_x) / 10:g} {(y - last_y) / 10:g}" for (last_x, last_y), (x, y) in pairwise(tenths))
    return f"{make_polyline_path((tenths[0][0] / 10, tenths[0][1] / 10))}l{' '.join(steps)}"


def make_curve_segment(start: tuple[float, float], end: tuple[float, float]) -> str:
    """Return a path segment from the current point `start` to `end`, horizontal at both ends."""
    middle = (start[0] + end[0]) / 2
    return "C" + make_polyline_path((middle, start[1]), (middle, end[1]), end)[1:]
