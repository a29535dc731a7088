"""Grids of equally likely outcomes: the throws of two dice, or a deck of cards."""

import operator
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import product

from quizgen.core.catalogues import mark_message, translate_text
from quizgen.core.errors import QuizgenError
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.grid_cells import Cell, Grid, build_grid_image, draw_cells
from quizgen.figures.svg_builder import (
    LINE_HEIGHT,
    WIDTH,
    SvgBuilder,
    estimate_text_width,
    format_coordinate,
    make_polyline_path,
    wrap_text,
)
from quizgen.figures.validation import require_choice, require_item_count, validate_label_pair
from quizgen.language.values import Value, format_truncated, require_integer, require_list

MAX_SIDES = 12

_CELL_FUNCTIONS: dict[str, Callable[[int, int], int]] = {
    "sum": operator.add,
    "product": operator.mul,
    "difference": lambda first, second: abs(first - second),
    "max": max,
    "min": min,
}
_RANKS = ("A", *map(str, range(2, 11)), "J", "Q", "K")
_RANK_NUMBERS = {name.lower(): n for n, name in enumerate(_RANKS, 1)} | {"1": 1, "ace": 1}
_RANK_NUMBERS |= {"jack": 11, "queen": 12, "king": 13, "11": 11, "12": 12, "13": 13}
# The suits are outlines, because a phone would turn their characters into emoji.
_SUITS = {
    "spades": "m0-7c3 4 6 5 6 8c0 3-4 4-5 1l1 5h-4l1-5c-1 3-5 2-5-1c0-3 3-4 6-8z",
    "hearts": "m0 7c-3-4-6-6-6-9c0-5 5-5 6-1c1-4 6-4 6 1c0 3-3 5-6 9z",
    "diamonds": "m0-7l5 7l-5 7l-5-7z",
    "clubs": "m-1.7-1.5a3 3 0 1 1 3.4 0a3 3 0 1 1-.9 4l1.2 4.5h-4l1.2-4.5a3 3 0 1 1-.9-4z",
}
_CARD_NAMES = {
    "spades": mark_message("{rank} of spades"),
    "hearts": mark_message("{rank} of hearts"),
    "diamonds": mark_message("{rank} of diamonds"),
    "clubs": mark_message("{rank} of clubs"),
}
_SUIT_NUMBERS = {alias: n for n, suit in enumerate(_SUITS, 1) for alias in (suit, suit[:-1], suit[0], "♠♥♦♣"[n - 1])}
_format_throw: Callable[[Cell], str] = cache(str)


def make_dice_grid(
    sides: Value = 6, given: Value = None, event: Value = None, axes: Value = None,
    legend: Value = None, cells: Value = None,
) -> Figure:  # fmt: skip
    """Return the grid of two dice, with the throws `given` shaded and those of `event` marked."""
    sizes = require_item_count(sides, "`sides`", 2, 2) if type(sides) is tuple else (sides, sides)
    rows, columns = (require_integer(size, "The number of sides", 2) for size in sizes)
    if max(rows, columns) > MAX_SIDES:
        raise QuizgenError(f"A dice grid has at most {MAX_SIDES} sides, not {max(rows, columns)}.")
    parse_throw = _build_throw_table(rows, columns).__getitem__
    grid = Grid(
        rows,
        columns,
        _parse_cells(given, parse_throw),
        _parse_cells(event, parse_throw),
        _validate_legend(legend),
    )
    axes = (translate_text("First die"), translate_text("Second die")) if axes is None else axes
    titles = validate_label_pair(axes, "`axes`")
    get_content = None if cells is None else _CELL_FUNCTIONS[require_choice(cells, "`cells`", _CELL_FUNCTIONS)]
    return Figure(lambda: _render_dice(grid, titles, get_content))


class _ThrowTable(dict[Value, Cell]):
    """Maps any pair that equals a cell to that cell, and raises QuizgenError for other values."""

    def __missing__(self, pair: Value) -> Cell:
        raise QuizgenError(
            f"{format_truncated(pair)} is not a throw of these dice. Give pairs such as `[1, {max(self)[1]}]`."
        )


@cache
def _build_throw_table(rows: int, columns: int) -> _ThrowTable:
    return _ThrowTable({cell: cell for cell in product(range(1, rows + 1), range(1, columns + 1))})


def make_card_grid(given: Value = None, event: Value = None, legend: Value = None) -> Figure:
    """Return the grid of a deck, with the cards `given` shaded and those of `event` marked."""
    grid = Grid(
        len(_SUITS),
        len(_RANKS),
        _parse_cells(given, _parse_card),
        _parse_cells(event, _parse_card),
        _validate_legend(legend),
    )
    return Figure(lambda: _render_cards(grid))


def parse_playing_card(value: Value) -> tuple[str, str] | None:
    """Return the rank and suit, such as ("Q", "hearts"), or None if `value` is not a playing card."""
    if type(value) is not tuple or len(value) != 2:
        return None
    rank, suit = _RANK_NUMBERS.get(str(value[0]).lower()), _SUIT_NUMBERS.get(str(value[1]).lower())
    return (_RANKS[rank - 1], list(_SUITS)[suit - 1]) if rank and suit else None


def format_playing_card(rank: str, suit: str) -> str:
    """Return the spoken name of a result of `parse_playing_card`."""
    return translate_text(_CARD_NAMES[suit], rank=rank)


def _validate_legend(legend: Value) -> tuple[str, str]:
    if legend is None:
        return translate_text("Condition"), translate_text("Event")
    return validate_label_pair(legend, "`legend`")


def _parse_card(pair: Value) -> Cell:
    rank, suit = require_item_count(pair, "Each card, as `[rank, suit]`,", 2, 2)
    return (
        _SUIT_NUMBERS[require_choice(str(suit).lower(), "A suit", _SUIT_NUMBERS)],
        _RANK_NUMBERS[require_choice(str(rank).lower(), "A rank", _RANK_NUMBERS)],
    )


def _parse_cells(pairs: Value, parse_cell: Callable[[Value], Cell]) -> frozenset[Cell] | None:
    return None if pairs is None else frozenset(map(parse_cell, require_list(pairs, "Each of `given` and `event`")))


def _render_dice(grid: Grid, titles: tuple[str, str], get_content: Callable[[int, int], int] | None) -> SvgImage:
    axes, corner, size, padding = _draw_dice_axes(grid.rows, grid.columns, titles)
    svg = SvgBuilder()
    svg.include(axes)
    bottom = draw_cells(svg, grid, corner, (size, size), get_content)
    summary = translate_text(
        "A grid of the {number} throws of two dice, as ({first}, {second}).",
        number=grid.rows * grid.columns,
        first=titles[0],
        second=titles[1],
    )
    return build_grid_image(svg, grid, bottom + padding, summary, _format_throw)


@lru_cache(maxsize=200)
def _draw_dice_axes(
    rows: int, columns: int, titles: tuple[str, str]
) -> tuple[SvgBuilder, tuple[float, float], int, float]:
    """Return the drawn axes, the top left corner of the grid, the cell size and the bottom padding."""
    svg = SvgBuilder()
    side_title = wrap_text(titles[0], 190)
    margin = 24 + LINE_HEIGHT * len(side_title)
    size = min(38, (WIDTH - 4 - margin) // columns, 300 // rows)
    left = max(margin, (WIDTH - size * columns) // 2)
    middle = left + size * columns / 2
    padding = max(0, (max(map(estimate_text_width, side_title)) - size * rows) / 2)  # for a title longer than its side
    top = svg.draw_paragraph(middle, 2, titles[1], 240) + max(20, padding)
    for index, line in enumerate(side_title):
        x, y = left - margin + 13 + index * LINE_HEIGHT, format_coordinate(top + size * rows / 2)
        svg.add_element("text", line, transform=f"translate({x} {y})rotate(-90)")
    for row in range(rows):
        svg.draw_text(left - 12, top + (row + 0.5) * size, str(row + 1))
    for column in range(columns):
        svg.draw_text(left + (column + 0.5) * size, top - 10, str(column + 1))
    return svg, (left, top), size, padding


def _render_cards(grid: Grid) -> SvgImage:
    svg = SvgBuilder()
    left, top, width, height = 26, 22, 22, 30
    for column, rank in enumerate(_RANKS):
        svg.draw_text(left + (column + 0.5) * width, top - 10, rank)
    for row, outline in enumerate(_SUITS.values()):
        svg.draw_shape(
            make_polyline_path((13, top + (row + 0.5) * height)) + outline, "loss" if row in (1, 2) else "ink"
        )
    bottom = draw_cells(svg, grid, (left, top), (width, height), None)
    suits = list(_SUITS)
    summary = translate_text("The 52 cards of a deck, by suit and rank.")
    return build_grid_image(
        svg, grid, bottom, summary, lambda cell: format_playing_card(_RANKS[cell[1] - 1], suits[cell[0] - 1])
    )
