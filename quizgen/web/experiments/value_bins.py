"""Bins for the continuous or unbounded values of a `simulate` block, which make its table of outcomes finite."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import LimitError, QuizgenError
from quizgen.core.rational import Fraction, Number
from quizgen.figures.distribution_table import format_cell_index
from quizgen.figures.validation import compute_ticks, make_number_formatter, require_drawable_number
from quizgen.language.values import Value

# By the number of binned values in one draw, whose joint table must stay small.
_MAX_BIN_COUNTS = {1: 100, 2: 24, 3: 12}
_MAX_LIST_LENGTH = 24

type QuerySolver = Callable[[str], Value]
"""Solves an expression as a further line of the block's model."""


class Bin(NamedTuple):
    """The values above `low` and up to `high`. None is an unbounded end."""

    low: Number | None
    high: Number | None
    is_integer: bool

    def format_range(self) -> str:
        """Return the bin as a reader sees it, which is one number if it holds one integer."""
        format_number = make_number_formatter("decimal")
        if self.high is None:
            return translate_text("over {low}", low=format_number(self.low or 0))
        if self.low is None:
            return translate_text("up to {high}", high=format_number(self.high))
        low, high = format_number(self.low + self.is_integer), format_number(self.high)
        return high if low == high else translate_text("{low} to {high}", low=low, high=high)


class BinGrid(NamedTuple):
    """`bin_count` bins of width `step` from `low`, between two unbounded bins."""

    low: Number
    step: Number
    bin_count: int
    is_integer: bool

    def get_bin(self, index: Number) -> Bin:
        """Return the bin that `format_cell_index` numbers `index`."""
        high = self.low + index * self.step
        return Bin(high - self.step if index else None, high if index <= self.bin_count else None, self.is_integer)


class BinnedExpressions:
    """Rewrites expressions so that each has finitely many values.

    `conditions` maps each expression to the condition under which it is evaluated.
    """

    def __init__(self, conditions: dict[str, str], solve_query: QuerySolver, max_value_count: int) -> None:
        self._solve_query, self._max_value_count = solve_query, max_value_count
        self._items: dict[str, list[str]] = {}
        unbounded = {
            leaf: condition
            for expression, condition in conditions.items()
            for leaf in self._find_unbounded(expression, condition)
        }
        if len(unbounded) > max(_MAX_BIN_COUNTS):
            raise LimitError(
                f"A draw can have {max(_MAX_BIN_COUNTS)} continuous or unbounded values, and this one has "
                f"{len(unbounded)}. Show their total, or fewer of them."
            )
        self.grids = {
            leaf: self._choose_grid(leaf, condition, _MAX_BIN_COUNTS[len(unbounded)])
            for leaf, condition in unbounded.items()
        }

    def rewrite_expression(self, expression: str) -> str:
        """Return `expression` with the index of a bin in place of each unbounded value."""
        if grid := self.grids.get(expression):
            return format_cell_index(expression, grid.low, grid.step, grid.bin_count)
        if expression in self._items:
            return f"[{', '.join(map(self.rewrite_expression, self._items[expression]))}]"
        return expression

    def decode_value(self, expression: str, value: Value) -> Value:
        """Return a `value` of the rewritten `expression` with a `Bin` in place of each index."""
        if grid := self.grids.get(expression):
            return grid.get_bin(value)
        return (
            tuple(map(self.decode_value, self._items[expression], value, strict=True))
            if expression in self._items
            else value
        )

    def _find_unbounded(self, expression: str, condition: str) -> Iterator[str]:
        if 0 < len(self._list_values(expression, condition)) <= self._max_value_count:
            return
        match self._list_values(f"len({expression})", condition):
            case [length]:
                if length <= _MAX_LIST_LENGTH:
                    self._items[expression] = [f"({expression})[{index}]" for index in range(int(length))]
                for item in self._items.get(expression, ()):
                    yield from self._find_unbounded(item, condition)
            case _:
                yield expression

    def _list_values(self, expression: str, condition: str) -> list[Value]:
        """Return the possible values of `expression`, or none if the solver cannot list them."""
        try:
            return [value for value, _ in self._solve_query(f"distribution({expression}, given={condition})")]
        except QuizgenError:
            return []

    def _choose_grid(self, expression: str, condition: str, max_bin_count: int) -> BinGrid:
        query = f"[quantile({expression}, level_, given={condition}) for level_ in [0.001, 1/2, 0.999]]"
        low, median, high = (require_drawable_number(value, f"`{expression}`") for value in self._solve_query(query))
        is_integer = median.denominator == 1 and self._solve_query(f"P(({expression}) == {median})") > 0
        is_integer = is_integer and low.denominator == high.denominator == 1
        first, second, *_ = compute_ticks(low, high if high > low else low + 1, max_bin_count)
        step = max(second - first, Fraction(is_integer))
        start = (-(-low // step) - 1) * step
        return BinGrid(start, step, -((start - high) // step), is_integer)


def group_bins(bins: Sequence[Bin], max_group_count: int) -> list[list[Bin]]:
    """Return `bins` in order, as at most `max_group_count` groups. Bounded groups have the same width."""
    below, above = [each for each in bins if each.low is None], [each for each in bins if each.high is None]
    bounded = sorted(
        (low, high, each) for each in bins if (low := each.low) is not None and (high := each.high) is not None
    )
    groups: list[list[Bin]] = []
    for size in (1, 2, 4, 5, 10, 20):
        runs = groupby([(low // ((high - low) * size), each) for low, high, each in bounded], itemgetter(0))
        groups = [[each for _, each in run] for _, run in runs]
        if len(groups) + len(below) + len(above) <= max_group_count:
            break
    return [group for group in (below, *groups, above) if group]
