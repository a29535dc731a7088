"""Probability trees with highlighted paths."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import QuizgenError
from quizgen.core.rational import Fraction, Number
from quizgen.document.nodes import Figure, SvgImage
from quizgen.figures.svg_builder import (
    WIDTH,
    SvgBuilder,
    estimate_text_width,
    format_coordinate,
    make_circle_path,
    make_curve_segment,
    make_polyline_path,
    wrap_text,
)
from quizgen.figures.validation import (
    STYLES,
    make_number_formatter,
    normalize_selection,
    prefix_equals_sign,
    require_choice,
    require_item_count,
    require_probability,
    require_unit_sum,
    validate_label,
)
from quizgen.language.values import Value, format_truncated

MAX_LEVELS = 4
MAX_PATHS = 27

type _Path = tuple[str, ...]
_FONT_SIZE, _LINE_HEIGHT = 12, 14


class _Branch(NamedTuple):
    """`probability` is conditional on the parent, and `path_probability` is the product along `path`."""

    path: _Path
    probability: Number
    path_probability: Number
    children: list[_Branch]


def make_probability_tree(branches: Value, highlight: Value = (), levels: Value = (), style: Value = "auto") -> Figure:
    """Return the tree of `[label, chance, branches]` items, or of the pairs of `distribution([x, y])`."""
    items = require_item_count(branches, "A tree", 1, MAX_PATHS)
    if all(type(item) is tuple and len(item) == 2 and type(item[0]) is tuple for item in items):
        items = tuple((path, require_probability(mass, "The chance of a path")) for path, mass in items)
        require_unit_sum([mass for _, mass in items], "The chances of the paths")
        items = _nest_paths([(require_item_count(path, "A path", 1, MAX_LEVELS), mass) for path, mass in items if mass])
    roots = _parse_branches(items, (), 1)
    all_branches = list(_walk_branches(roots))
    if (leaves := sum(not branch.children for branch in all_branches)) > MAX_PATHS:
        raise QuizgenError(f"A tree has room for {MAX_PATHS} paths, not {leaves}.")
    highlighted = {tuple(map(validate_label, normalize_selection(path))) for path in normalize_selection(highlight)}
    for path in sorted(highlighted - {branch.path for branch in all_branches}):
        example = format_truncated(all_branches[-1].path)
        raise QuizgenError(f"The tree has no path {format_truncated(path)}. List paths, as in `[{example}]`.")
    titles = [
        validate_label(title)
        for title in require_item_count(levels, "`levels`", 0, max(len(branch.path) for branch in all_branches))
    ]
    require_choice(style, "`show`", STYLES)
    return Figure(
        lambda: _render_image(
            roots, highlighted, titles, make_number_formatter(style, [branch.probability for branch in all_branches])
        )
    )


def _nest_paths(paths: list[tuple[tuple[Value, ...], Number]]) -> tuple[Value, ...]:
    total = sum(mass for _, mass in paths)
    groups: dict[Value, list[tuple[tuple[Value, ...], Number]]] = {}
    for path, mass in paths:
        if len(path) != len(paths[0][0]):
            raise QuizgenError("The paths of a tree must be equally long, unless it is written as nested branches.")
        groups.setdefault(path[0], []).append((path[1:], mass))
    return tuple(
        (name, Fraction(sum(mass for _, mass in rest), total), _nest_paths(rest) if rest[0][0] else ())
        for name, rest in groups.items()
    )


def _parse_branches(items: Value, parent: _Path, path_probability: Number) -> list[_Branch]:
    if len(parent) == MAX_LEVELS:
        raise QuizgenError(f"A tree has room for {MAX_LEVELS} levels.")
    branches = []
    for item in require_item_count(items, "A list of branches", 1, MAX_PATHS):
        name, probability, *rest = require_item_count(
            item, "A branch, as `[label, chance]` or `[label, chance, branches]`,", 2, 3
        )
        path, probability = (*parent, validate_label(name)), require_probability(probability, "The chance of a branch")
        children = _parse_branches(rest[0], path, path_probability * probability) if rest and rest[0] != () else []
        branches.append(_Branch(path, probability, path_probability * probability, children))
    require_unit_sum(
        [branch.probability for branch in branches],
        f"The branches {f'after {parent[-1]}' if parent else 'at the root'}",
    )
    return branches


def _walk_branches(branches: list[_Branch]) -> Iterator[_Branch]:
    for branch in branches:
        yield branch
        yield from _walk_branches(branch.children)


def _render_image(
    roots: list[_Branch], highlighted: set[_Path], titles: list[str], format_number: Callable[[Number], str]
) -> SvgImage:
    svg = SvgBuilder()
    format_number = svg.track_numbers(format_number)
    all_branches = list(_walk_branches(roots))
    leaves = [branch for branch in all_branches if not branch.children]
    depth = max(len(leaf.path) for leaf in leaves)
    right = (
        WIDTH
        - 14
        - max(30, *(estimate_text_width(format_number(leaf.path_probability), _FONT_SIZE) * 1.06 for leaf in leaves))
    )
    column = (right - 6) / depth
    curve_width = min(26, column * 0.26)
    label_width = column - curve_width - 3

    def is_highlighted(branch: _Branch) -> bool:
        return any(path[: len(branch.path)] == branch.path[: len(path)] for path in highlighted)

    def wrap_label(text: str) -> list[str]:
        return wrap_text(text, label_width, _FONT_SIZE)

    top = 0.0
    for level, title in enumerate(titles):
        centre = 6 + level * column + (column + curve_width) / 2
        top = max(top, svg.draw_paragraph(centre, 0, title, column - 4, size=_FONT_SIZE, bold=True) + 4)
    if titles:
        svg.draw_text(right + 10, 8, translate_text("Path"), "start", size=_FONT_SIZE, bold=True)
    # Every row is tall enough for the tallest label, so that no two branches of one level can meet.
    above = _LINE_HEIGHT * max(len(wrap_label(branch.path[-1])) for branch in all_branches) + 4
    pitch = (
        above + _LINE_HEIGHT * max(len(wrap_label(format_number(branch.probability))) for branch in all_branches) + 15
    )
    rows = iter(range(len(leaves)))

    def draw_branches(branches: list[_Branch], x: float) -> float:
        heights = [
            draw_branches(b.children, x + column) if b.children else top + above + pitch * next(rows) for b in branches
        ]
        start = (x, (heights[0] + heights[-1]) / 2)
        for branch, y in sorted(zip(branches, heights, strict=True), key=lambda pair: is_highlighted(pair[0])):
            end, is_bold = x + column if branch.children else right, is_highlighted(branch)
            colour = "probability" if is_bold or not highlighted else "ink"
            path = (
                f"{make_polyline_path(start)}{make_curve_segment(start, (x + curve_width, y))}H{format_coordinate(end)}"
            )
            svg.draw_line(path, colour, 3 if is_bold else 1.3, 0.4 if colour == "ink" else None)
            middle = x + (column + curve_width) / 2
            for index, line in enumerate(reversed(wrap_label(branch.path[-1]))):
                svg.draw_text(middle, y - 10 - index * _LINE_HEIGHT, line, size=_FONT_SIZE)
            for index, line in enumerate(wrap_label(format_number(branch.probability))):
                svg.draw_text(middle, y + 11 + index * _LINE_HEIGHT, line, colour="probability", size=_FONT_SIZE)
            if not branch.children:
                svg.draw_shape(make_circle_path(end, y, 4 if is_bold else 2.2), colour)
                svg.draw_text(
                    end + 10, y, format_number(branch.path_probability), "start", colour, size=_FONT_SIZE, bold=is_bold
                )
        svg.draw_shape(make_circle_path(*start, 3), "ink")
        return start[1]

    draw_branches(roots, 6)
    bottom = top + pitch * len(leaves) - 7
    sentences = []
    for leaf in leaves:
        route, *later_steps = (f"{b.path[-1]} ({format_number(b.probability)})" for b in _list_ancestors(roots, leaf))
        for step in later_steps:
            route = translate_text("{earlier}, then {later}", earlier=route, later=step)
        suffix = f", {translate_text('highlighted')}" if is_highlighted(leaf) else ""
        sentences.append(f"{route}: {format_number(leaf.path_probability)}{suffix}.")
    if len(masses := [leaf.path_probability for leaf in leaves if is_highlighted(leaf)]) > 1:
        total = translate_text("Bold paths together {result}", result=prefix_equals_sign(format_number(sum(masses))))
        bottom = svg.draw_paragraph(WIDTH / 2, bottom + 2, total, WIDTH, colour="probability", bold=True)
        sentences.append(f"{total}.")
    return svg.build_image(bottom, " ".join([translate_text("A probability tree."), *sentences]))


def _list_ancestors(branches: list[_Branch], leaf: _Branch) -> list[_Branch]:
    """Return the branches from the root to `leaf`, inclusive."""
    return [branch for branch in _walk_branches(branches) if any(below is leaf for below in _walk_branches([branch]))]
