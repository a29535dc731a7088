"""Draws the cells and legend of a grid, with a condition shaded and an event marked."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import product
from typing import NamedTuple

from quizgen.core.catalogues import translate_text
from quizgen.document.nodes import SvgImage
from quizgen.figures.svg_builder import SvgBuilder, make_circle_path, make_polyline_path, make_rectangle_path

Cell = tuple[int, int]
_MAX_DESCRIBED_CELLS = 12


class Grid(NamedTuple):
    """Cells are (row, column), from 1. A `given` of None means no condition, unlike an empty set."""

    rows: int
    columns: int
    given: frozenset[Cell] | None
    event: frozenset[Cell] | None
    legend: tuple[str, str]


class _GridPaths:
    """The reusable paths of a grid. `sides` maps a cell to each neighbour and the edge between them."""

    def __init__(self, grid_lines: str) -> None:
        self.grid_lines = grid_lines
        self.squares: dict[Cell, str] = {}
        self.dots: dict[Cell, str] = {}
        self.sides: dict[Cell, list[tuple[Cell, str]]] = {}


def draw_cells(
    svg: SvgBuilder, grid: Grid, corner: tuple[float, float], size: tuple[int, int],
    get_content: Callable[[int, int], int] | None,
) -> float:  # fmt: skip
    """Draw `grid` with its top left at `corner` and cells of `size`. Return the y coordinate of its bottom."""
    (left, top), (width, height) = corner, size
    given, event = grid.given or frozenset(), grid.event or frozenset()
    paths = _build_paths(grid.rows, grid.columns, corner, size, 0.41 if get_content else 0.27)
    shading, border = _build_condition_paths(paths, given)
    svg.draw_box(left, top, width * grid.columns, height * grid.rows, "ink", 0.03)
    svg.draw_shape(shading, "probability", 0.2)
    svg.draw_line(paths.grid_lines, opacity=0.22)
    svg.add_element("path", d=border, stroke="probability", stroke_width=2.2, stroke_linecap="round")
    counted = event if grid.given is None else event & given
    for cells, is_solid in ((counted, True), (event - counted, False)):
        _draw_markers(svg, "".join([paths.dots[cell] for cell in sorted(cells)]), is_solid)
    if get_content:
        for row, column in paths.squares:
            colour = "paper" if (row, column) in counted else None
            x, y = _locate_cell(corner, size, row + 0.5, column + 0.5)
            svg.draw_text(x, y, str(get_content(row, column)), colour=colour, size=min(13, width // 2))
    return top + height * grid.rows


@lru_cache(maxsize=200)
def _build_paths(
    rows: int, columns: int, corner: tuple[float, float], size: tuple[int, int], radius_ratio: float
) -> _GridPaths:
    """`radius_ratio` is the radius of a marker divided by the cell width."""
    width, height = size
    locate = partial(_locate_cell, corner, size)
    grid_lines = [f"{make_polyline_path(locate(row + 1, 1))}h{width * columns}" for row in range(rows + 1)]
    grid_lines += [f"{make_polyline_path(locate(1, column + 1))}v{height * rows}" for column in range(columns + 1)]
    paths = _GridPaths("".join(grid_lines))
    for row, column in product(range(1, rows + 1), range(1, columns + 1)):
        paths.squares[row, column] = make_rectangle_path(*locate(row, column), width, height)
        paths.dots[row, column] = make_circle_path(*locate(row + 0.5, column + 0.5), width * radius_ratio)
        start = make_polyline_path(locate(row, column))
        paths.sides[row, column] = [
            ((row - 1, column), f"{start}h{width}"),
            ((row + 1, column), f"{make_polyline_path(locate(row + 1, column))}h{width}"),
            ((row, column - 1), f"{start}v{height}"),
            ((row, column + 1), f"{make_polyline_path(locate(row, column + 1))}v{height}"),
        ]
    return paths


@lru_cache(maxsize=500)
def _build_condition_paths(paths: _GridPaths, given: frozenset[Cell]) -> tuple[str, str]:
    """Return the area and the border of the cells `given`, which many variants share."""
    cells = sorted(given)
    border = [side for cell in cells for neighbour, side in paths.sides[cell] if neighbour not in given]
    return "".join([paths.squares[cell] for cell in cells]), "".join(border)


def _locate_cell(corner: tuple[float, float], size: tuple[int, int], row: float, column: float) -> tuple[float, float]:
    return corner[0] + (column - 1) * size[0], corner[1] + (row - 1) * size[1]


def _draw_markers(svg: SvgBuilder, path: str, is_solid: bool) -> None:
    svg.draw_shape(path, "state", None if is_solid else 0, 1.6)


def build_grid_image(
    svg: SvgBuilder, grid: Grid, bottom: float, summary: str, format_cell: Callable[[Cell], str]
) -> SvgImage:
    """Draw the legend below `bottom`, and return the image, whose description starts with `summary`."""

    def draw_condition_swatch(x: float, y: float) -> None:
        svg.draw_box(x - 7, y - 7, 14, 14, "probability", 0.2, 2)

    def make_swatch(is_solid: bool) -> Callable[[float, float], None]:
        return lambda x, y: _draw_markers(svg, make_circle_path(x, y, 6), is_solid)

    def format_share(name: str, cells: frozenset[Cell]) -> str:
        total = grid.rows * grid.columns
        return translate_text("{name}: {number}\xa0of\xa0{total}", name=name, number=len(cells), total=total)

    condition, event = grid.legend
    entries: list[tuple[Callable[[float, float], None], str, frozenset[Cell]]] = []
    if grid.given is not None:
        entries.append((draw_condition_swatch, format_share(condition, grid.given), grid.given))
    if grid.event is not None and grid.given is None:
        entries.append((make_swatch(True), format_share(event, grid.event), grid.event))
    elif grid.event is not None and grid.given is not None:
        both, outside = grid.event & grid.given, grid.event - grid.given
        label = translate_text(
            "{name}: {number}\xa0of\xa0those\xa0{total}", name=event, number=len(both), total=len(grid.given)
        )
        entries.append((make_swatch(True), label, both))
        if outside:
            label = translate_text("{name}, but ruled out:\xa0{number}", name=event, number=len(outside))
            entries.append((make_swatch(False), label, outside))
    svg.numbers += [len(cells) for _, _, cells in entries]
    sentences = [
        translate_text("{label}, namely {cells}.", label=label, cells=", ".join(map(format_cell, sorted(cells))))
        if 0 < len(cells) <= _MAX_DESCRIBED_CELLS
        else f"{label}."
        for _, label, cells in entries
    ]
    return svg.build_image(
        svg.draw_legend(bottom + 12, [entry[:2] for entry in entries]), " ".join([summary, *sentences])
    )
