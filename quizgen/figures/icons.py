"""Icon arrays, which show natural frequencies with one marker for each member of a population."""

import math
from collections.abc import Callable

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.number_localization import format_integer
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.svg_builder import WIDTH, SvgBuilder, format_coordinate, make_polyline_path
from quizgen.figures.validation import require_item_count, validate_label
from quizgen.language.values import Value, require_integer

MAX_ICONS = 2_000

# A colour, an SVG line cap, and whether the marker is hollow.
type _Marker = tuple[str, str, bool]
_MARKERS: tuple[_Marker, ...] = (("probability", "round", False), ("state", "round", True), ("loss", "square", False))
_BACKGROUND_MARKER: _Marker = ("ink", "round", False)


def make_icon_array(groups: Value) -> Figure:
    """Return the array of `groups`, each `[label, count]`. The last group is drawn as the background."""
    pairs = [
        require_item_count(group, "A group, as `[label, count]`,", 2, 2)
        for group in require_item_count(groups, "`groups`", 2, 4)
    ]
    counts = [(validate_label(name), require_integer(count, "The size of a group", 0)) for name, count in pairs]
    if not 1 <= (total := sum(count for _, count in counts)) <= MAX_ICONS:
        raise QuizgenError(f"An icon array holds from 1 to {MAX_ICONS:,} marks, not {total:,}.")
    return Figure(lambda: _render_image(counts, total))


def _render_image(groups: list[tuple[str, int]], total: int) -> SvgImage:
    svg = SvgBuilder()
    svg.numbers += [count for _, count in groups]
    columns = next(
        column_count
        for column_count, max_total in ((10, 50), (20, 300), (25, 500), (40, 1200), (50, total))
        if total <= max_total
    )
    pitch = min(26, math.floor((WIDTH - 4) / columns * 10) / 10)
    left = (WIDTH - pitch * (min(columns, total) - 1)) / 2

    def draw_markers(path: str, marker: _Marker, size: float) -> None:
        """Draw a row of markers as one dashed line."""
        colour, line_cap, is_hollow = marker
        size *= 0.5 if marker is _BACKGROUND_MARKER else 0.88 if line_cap == "square" else 1
        for stroke, width in ((colour, size), ("paper", size * 0.55))[: 1 + is_hollow]:
            svg.add_element(
                "path",
                d=path,
                stroke=stroke,
                stroke_width=width,
                stroke_linecap=line_cap,
                fill="none",
                stroke_dasharray=f"0.01 {pitch - 0.01:.2f}",
                stroke_opacity=0.35 if marker is _BACKGROUND_MARKER else None,
            )

    def make_swatch(marker: _Marker) -> Callable[[float, float], None]:
        return lambda x, y: draw_markers(f"{make_polyline_path((x, y))}h1", marker, 12)

    start, legend_entries = 0, []
    for (name, count), marker in zip(groups, [*_MARKERS[: len(groups) - 1], _BACKGROUND_MARKER], strict=True):
        path, stop = "", start + count
        while start < stop:
            row, column = divmod(start, columns)
            run_length = min(stop - start, columns - column)
            path += make_polyline_path((left + column * pitch, 2 + (row + 0.5) * pitch))
            path += f"h{format_coordinate((run_length - 1) * pitch + 1)}"
            start += run_length
        draw_markers(path, marker, pitch * 0.8)
        legend_entries.append((make_swatch(marker), f"{name}:\xa0{format_integer(count)}"))
    bottom = svg.draw_legend(12 + pitch * math.ceil(total / columns), legend_entries)
    return svg.build_image(
        bottom,
        " ".join(
            [
                translate_text("An array of {number} marks.", number=format_integer(total)),
                *(f"{label}." for _, label in legend_entries),
            ]
        ),
    )
