"""Computes the outcomes of a `simulate` block: the joint distribution of everything that the reader sees."""

import ast
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from quizgen.core.catalogues import translate_text
from quizgen.core.errors import LimitError, QuizgenError, SourceLocation, SourceText
from quizgen.core.number_formatting import approximate_rational
from quizgen.core.rational import Fraction, Number
from quizgen.document.value_formatting import format_as_text
from quizgen.figures.validation import compute_ticks
from quizgen.language.parsing import parse_block
from quizgen.language.resolver import get_builtin_name
from quizgen.language.values import NUMBER_TYPES, Value, format_canonical
from quizgen.solver.model import Model
from quizgen.web.experiments.value_bins import Bin, BinnedExpressions, QuerySolver, group_bins

MAX_OUTCOMES = 3_000
MAX_ROWS = 16

_QUERY_NAME = "possible_draws_"


class _Expressions(NamedTuple):
    """The source text of the simulated query's argument and condition, and the names that the reader sees."""

    value: str
    condition: str
    tally_name: str | None
    shown_names: Sequence[str]


class SimulationOutcome(NamedTuple):
    """One possible draw. `value`, the query's argument, is None if the condition rejects the draw."""

    probability: Number
    value: Number | None
    tallied: Value
    shown: tuple[Value, ...]


class TallyRow(NamedTuple):
    """A row of the tally, with its probability given the condition."""

    label: str
    probability: Number


def list_queries(model: Model) -> dict[str, ast.Call]:
    """Return the unresolved syntax tree of each `P` or `E` query of `model`, by name."""
    return {
        name: tree
        for name, tree in parse_block(model.source)
        if name and isinstance(tree, ast.Call) and get_builtin_name(model.lines[name]) in ("P", "E")
    }


def list_outcomes(
    source: SourceText, query: ast.Call, shown_names: Sequence[str], tally_name: str | None
) -> list[SimulationOutcome]:
    """Solve the model in `source` for the joint distribution of the argument of `query` and the named values."""
    padded_text = "\n" * (source.line - 1) + source.text
    keywords = sorted(query.keywords, key=lambda keyword: keyword.arg == "given")
    arguments = [*query.args, *(keyword.value for keyword in keywords)]
    value, condition, *_ = [*(f"({ast.get_source_segment(padded_text, node)})" for node in arguments), "True"]
    location = source.locate_line(query.lineno)

    def solve_query(expression: str) -> Value:
        return Model(source._replace(text=f"{source.text}\n{_QUERY_NAME} = {expression}\n")).solve()[_QUERY_NAME]

    expressions = _Expressions(value[1:-1] if value[1:-1].isidentifier() else value, condition, tally_name, shown_names)
    try:
        try:
            return _solve_outcomes(expressions, solve_query, BinnedExpressions({}, solve_query, MAX_OUTCOMES))
        except QuizgenError:
            conditions = dict.fromkeys(filter(None, [expressions.value, tally_name]), condition)
            binned = BinnedExpressions(conditions | dict.fromkeys(shown_names, "True"), solve_query, MAX_OUTCOMES)
            if not binned.grids:
                raise
            return _solve_outcomes(expressions, solve_query, binned)
    except LimitError as error:
        raise LimitError(error.message, location) from error
    except QuizgenError as error:
        raise QuizgenError(f"This cannot be simulated. {error.message}", location) from error


def _solve_outcomes(
    expressions: _Expressions, solve_query: QuerySolver, binned: BinnedExpressions
) -> list[SimulationOutcome]:
    value, condition, tally_name, shown_names = expressions
    rewrite = binned.rewrite_expression
    accepted_items = f"[{rewrite(value)}, {rewrite(tally_name) if tally_name else 0}]"
    shown_items = f"[{', '.join(map(rewrite, shown_names))}]"
    limit_error = LimitError(f"This has more than the limit of {MAX_OUTCOMES:,} different draws. Show less of each.")
    try:
        distribution = solve_query(f"distribution([{accepted_items} if {condition} else [], {shown_items}])")
    except LimitError as error:
        raise limit_error from error
    if len(distribution) > MAX_OUTCOMES:
        raise limit_error
    bin_means = {}
    if value in binned.grids:
        bins = {binned.decode_value(value, accepted[0]) for (accepted, _), _ in distribution if accepted}
        bin_means = _solve_bin_means(value, condition, list(bins), solve_query)
    outcomes = []
    for (accepted, shown_values), mass in distribution:
        probability, shown = (
            approximate_rational(mass),
            tuple(map(binned.decode_value, shown_names, shown_values, strict=True)),
        )
        if not accepted:
            outcomes.append(SimulationOutcome(probability, None, None, shown))
            continue
        drawn = binned.decode_value(value, accepted[0])
        tallied = binned.decode_value(tally_name, accepted[1]) if tally_name else drawn
        number = approximate_rational(bin_means[drawn] if bin_means else drawn)
        outcomes.append(SimulationOutcome(probability, number, tallied, shown or (drawn,)))
    return outcomes


def _solve_bin_means(value: str, condition: str, bins: list[Bin], solve_query: QuerySolver) -> dict[Bin, Value]:
    """Return the mean of `value` within each bin. Averaging these, unlike midpoints, converges to the exact mean."""
    queries = []
    for each in bins:
        bounds = [f"{value} {sign} {end}" for sign, end in ((">", each.low), ("<=", each.high)) if end is not None]
        queries.append(f"E({value}, given={' and '.join([condition, *bounds])})")
    return dict(zip(bins, solve_query(f"[{', '.join(queries)}]"), strict=True))


def format_outcome(value: Value) -> str:
    """Format `value` as text: a Boolean as yes or no, and a tuple with spaces between its items."""
    if type(value) is bool:
        return translate_text("yes") if value else translate_text("no")
    if type(value) is Bin:
        return value.format_range()
    return " ".join(map(format_outcome, value)) if type(value) is tuple else format_as_text(value)


def build_tally_rows(outcomes: list[SimulationOutcome], location: SourceLocation) -> tuple[list[TallyRow], list[int]]:
    """Return the rows of the tally, and the row index of each outcome, which is -1 for a rejected one."""
    accepted = [outcome for outcome in outcomes if outcome.value is not None]
    values = list({format_canonical(outcome.tallied): outcome.tallied for outcome in accepted}.values())
    groups = _group_values(values, location)
    row_indexes = {format_canonical(value): index for index, group in enumerate(groups) for value in group}
    weights: list[Number] = [0] * len(groups)
    for outcome in accepted:
        weights[row_indexes[format_canonical(outcome.tallied)]] += outcome.probability
    rows = [
        TallyRow(_format_group(group), Fraction(weight, sum(weights)))
        for group, weight in zip(groups, weights, strict=True)
    ]
    return rows, [
        -1 if outcome.value is None else row_indexes[format_canonical(outcome.tallied)] for outcome in outcomes
    ]


def _group_values(values: list[Value], location: SourceLocation) -> list[list[Value]]:
    """Return the values of each row of the tally."""
    if type(values[0]) is Bin:
        return group_bins(values, MAX_ROWS)
    if all(type(value) in NUMBER_TYPES for value in values):
        values.sort(reverse=type(values[0]) is bool)
    elif len(values) > MAX_ROWS:
        raise LimitError(f"The tally would have {len(values)} rows, and the limit is {MAX_ROWS}.", location)
    if len(values) <= MAX_ROWS:
        return [[value] for value in values]
    first, second, *_ = compute_ticks(approximate_rational(values[0]), approximate_rational(values[-1]), MAX_ROWS - 1)
    return [list(group) for _, group in groupby(values, lambda value: value // (second - first))]


def _format_group(group: list[Value]) -> str:
    first, last = group[0], group[-1]
    if type(first) is Bin:
        return first._replace(high=last.high).format_range().replace(" ", "\xa0")  # Rows keep one height.
    if len(group) == 1:
        return format_outcome(first)
    return translate_text("{low} to {high}", low=format_outcome(first), high=format_outcome(last))
